import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { createFsStorage } from "@mem/fs-store";
import type { Machine } from "../machine.js";

export async function isTracked(machine: Machine, file: string): Promise<boolean> {
  return Boolean(await ask(machine, "ls-files", "--", file));
}

/** Has git ignore a personal file, in this clone only, so that no committed file changes. */
export async function keepOutOfGit(machine: Machine, file: string): Promise<void> {
  const exclude = await ask(machine, "rev-parse", "--git-path", "info/exclude");
  if (!exclude || (await ask(machine, "check-ignore", "--no-index", "--", file))) return;
  const path = resolve(machine.project.root, exclude);
  const rule = `**/${file}`;
  const exists = existsSync(path);
  if (exists && readFileSync(path, "utf8").split(/\r?\n/).includes(rule)) return;
  // Clones may share one exclude file through a link.
  const real = exists ? realpathSync(path) : path;
  await createFsStorage({ root: dirname(real) }).append(basename(real), rule);
}

/** Empty outside a repository, and without git. */
async function ask({ git }: Machine, ...args: string[]): Promise<string> {
  return (await git(args).catch(() => undefined))?.stdout.trim() ?? "";
}
