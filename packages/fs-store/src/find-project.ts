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
  const [nearest] = projectsAround(cwd);
  const start = nearest?.root ?? realLocation(resolve(cwd)) ?? resolve(cwd);
  return nearest ?? { root: start, mainRoot: start };
}

/** Each folder with a mem config from this one up to the top of its git checkout, and that top. The nearest comes first. */
export function projectsAround(cwd: string): ProjectLocation[] {
  const roots: string[] = [];
  for (let folder = realLocation(resolve(cwd)) ?? resolve(cwd); ; folder = dirname(folder)) {
    if (fs.existsSync(join(folder, ".git"))) {
      const main = mainCheckout(folder);
      return [...roots, folder].map((root) => ({
        root,
        mainRoot: main === folder ? root : join(main, relative(folder, root)),
      }));
    }
    if (fs.existsSync(join(folder, CONFIG_PATH))) roots.push(folder);
    if (dirname(folder) === folder) return roots.map((root) => ({ root, mainRoot: root }));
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
