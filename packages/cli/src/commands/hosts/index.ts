import type { Command } from "commander";
import { addDoctor } from "./doctor.js";
import { addInstall } from "./install.js";
import { addUninstall } from "./uninstall.js";

export function register(program: Command): void {
  for (const add of [addInstall, addUninstall, addDoctor]) add(program);
}
