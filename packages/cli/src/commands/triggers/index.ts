import type { Command } from "commander";
import { addExplain } from "./explain.js";
import { addInit } from "./init.js";
import { addLint } from "./lint.js";
import { addList } from "./list.js";
import { addReplay } from "./replay.js";
import { addTest } from "./test.js";

export function register(program: Command): void {
  const triggers = program
    .command("triggers")
    .description("see and check the memories that fire on prompts and tool calls");
  for (const add of [addInit, addList, addTest, addExplain, addLint, addReplay]) add(triggers);
}
