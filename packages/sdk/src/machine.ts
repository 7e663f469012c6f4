import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { type Git, MemError, type Run, type Storage } from "@mem/core";
import { createFsStorage, createGit, createRun, findProject, type ProjectLocation } from "@mem/fs-store";
import { type UserFolders, userFolders } from "@mem/fs-store/internal";

export type Environment = Readonly<Record<string, string | undefined>>;

/** A project on this machine's disk, as seen from one folder in it. */
export interface Machine {
  cwd: string;
  env: Environment;
  project: ProjectLocation;
  /** Rooted at the project. */
  storage: Storage;
  git: Git;
  run: Run;
  /** Throws `no_home` when there is no home folder. */
  userFolders(): UserFolders;
  /** A path as the user typed it, made relative to the project's root. */
  projectPath(typed: string): string;
}

export function openMachine(dir: string, env: Environment): Machine {
  const cwd = resolve(dir);
  if (existsSync(cwd) && !statSync(cwd).isDirectory()) {
    throw new MemError("invalid_argument", `${cwd} is not a folder. Name the project's root, or a folder in it.`);
  }
  const project = findProject(cwd);
  const { root } = project;
  return {
    cwd,
    env,
    project,
    storage: createFsStorage({ root }),
    git: createGit({ root, env }),
    run: createRun({ cwd: root, env }),
    userFolders: () => userFolders(env),

    projectPath(typed) {
      const absolute = resolve(cwd, typed);
      const spellings = [absolute, ...(existsSync(absolute) ? [realpathSync.native(absolute)] : [])];
      const path = spellings.map((spelling) => relative(root, spelling)).find(staysInside);
      if (path === undefined)
        throw new MemError("invalid_path", `${typed} is outside the project at ${root}. Run mem from its own project.`);
      return path.split(sep).join("/");
    },
  };
}

function staysInside(path: string): boolean {
  return !isAbsolute(path) && path.split(sep)[0] !== "..";
}
