import type { Command } from "commander";
import { addRefsList } from "./list.js";
import { addMergeDriver } from "./merge-driver.js";
import { addRecall } from "./recall.js";
import { addRecord } from "./record.js";
import { addRestore } from "./restore.js";
import { addRule } from "./rule.js";
import { addSleep } from "./sleep.js";

export function register(program: Command): void {
  addRecall(program);
  const refs = program.command("refs").description("track which memories get used");
  for (const add of [addRecord, addRefsList, addRule, addMergeDriver]) add(refs);
  addSleep(program);
  addRestore(program);
}
