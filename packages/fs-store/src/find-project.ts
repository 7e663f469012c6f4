import { basename, dirname, join, relative, resolve } from "node:path";
import { CONFIG_PATH } from "@mem/core/internal";
import { realLocation } from "./confine.js";
import { unlessMissing } from "./fs-errors.js";
import { fs } from "./node-fs.js";

/** Where a project is on this machine. */
export interface ProjectLocation {
  /** The nearest folder with a mem config or a `.git`, else the folder that the search began in. */
  root: string;
  /** The same folder in the main checkout. All worktrees of a repository share it, so it identifies the project. */
  mainRoot: string;
}

/** Finds the project from any folder in it, without starting git. */
export function findProject(cwd: string): ProjectLocation {
  const start = realLocation(resolve(cwd)) ?? resolve(cwd);
  let configured: string | undefined;
  for (let folder = start; ; folder = dirname(folder)) {
    if (configured === undefined && fs.existsSync(join(folder, CONFIG_PATH))) configured = folder;
    if (fs.existsSync(join(folder, ".git"))) {
      const root = configured ?? folder;
      const main = mainCheckout(folder);
      return { root, mainRoot: main === folder ? root : join(main, relative(folder, root)) };
    }
    if (dirname(folder) === folder) return { root: configured ?? start, mainRoot: configured ?? start };
  }
}

function mainCheckout(checkout: string): string {
  const dotGit = join(checkout, ".git");
  if (!fs.statSync(dotGit).isFile()) return checkout;
  const pointer = /^gitdir: (.+)/.exec(fs.readFileSync(dotGit, "utf8"))?.[1];
  if (!pointer) return checkout;
  const gitFolder = resolve(checkout, pointer.trim());
  // A submodule has a pointer too, but only a worktree has `commondir`.
  const common = unlessMissing(() => fs.readFileSync(join(gitFolder, "commondir"), "utf8"));
  const shared = common && realLocation(resolve(gitFolder, common.trim()));
  if (!shared) return checkout;
  return basename(shared) === ".git" ? dirname(shared) : shared;
}
