import type { Command } from "commander";
import { addHarness } from "./harness.js";
import { addHealth } from "./health.js";
import { addLog } from "./log.js";
import { addProfile } from "./profile.js";
import { addReflect } from "./reflect.js";
import { addRoute } from "./route.js";

export function register(program: Command): void {
  for (const add of [addLog, addRoute, addHealth, addProfile, addReflect, addHarness]) add(program);
}
