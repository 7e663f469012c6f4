import type { Command } from "commander";
import { addLearn } from "./learn.js";
import { addReview } from "./review.js";

export function register(program: Command): void {
  for (const add of [addLearn, addReview]) add(program);
}
