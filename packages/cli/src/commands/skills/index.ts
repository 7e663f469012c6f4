import type { Command } from "commander";
import { addChanges } from "./changes.js";
import { addInvoke } from "./invoke.js";
import { addLists } from "./lists.js";
import { addTrigger } from "./trigger.js";

export function register(program: Command): void {
  const skills = program
    .command("skills")
    .description("turn repeated work into skills")
    .addHelpText("after", "\nThe workspace is the project, or the folder that AUTO_SKILL_WORKSPACE names.");
  addTrigger(skills);
  addInvoke(skills);
  addLists(skills);
  addChanges(skills);
}
