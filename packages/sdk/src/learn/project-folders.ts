import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { CONFIG_PATH } from "@mem/core/internal";
import { findProject } from "@mem/fs-store";
import type { Machine } from "../machine.js";

export interface ProjectFolders {
  /** The project's root in each of its worktrees. */
  roots: string[];
  /** Whether work in this folder, which may be gone by now, was work on the project. */
  includes(folder: string | undefined): boolean;
}

export async function findProjectFolders(machine: Machine): Promise<ProjectFolders> {
  const { root, mainRoot } = machine.project;
  const roots = [...new Set([root, mainRoot, ...(await worktreeRoots(machine))])];
  const answers = new Map<string, boolean>();

  function belongs(folder: string): boolean {
    try {
      const found = findProject(folder);
      if (found.mainRoot === mainRoot) return true;
      const real = existsSync(folder) ? realpathSync.native(folder) : folder;
      const isProject = [".git", CONFIG_PATH].some((mark) => existsSync(join(found.root, mark)));
      // A project that is nested in this one has lessons of its own.
      return roots.some((each) => isInside(each, real) && !(isProject && isInside(each, found.root)));
    } catch {
      return false;
    }
  }

  return {
    roots,
    includes(folder) {
      if (folder === undefined || !isAbsolute(folder)) return false;
      if (!answers.has(folder)) answers.set(folder, belongs(folder));
      return answers.get(folder) === true;
    },
  };
}

async function worktreeRoots({ git }: Machine): Promise<string[]> {
  const ask = async (...args: string[]): Promise<string> => (await git(args).catch(() => undefined))?.stdout ?? "";
  const [list, prefix] = await Promise.all([ask("worktree", "list", "--porcelain"), ask("rev-parse", "--show-prefix")]);
  return [...list.matchAll(/^worktree (.+)$/gm)].map(([, checkout = ""]) => resolve(checkout, prefix.trim()));
}

function isInside(root: string, folder: string): boolean {
  const path = relative(root, folder);
  return !isAbsolute(path) && path.split(sep)[0] !== "..";
}
