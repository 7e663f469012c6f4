import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import {
  type Config,
  createConfig,
  createMemoryStore,
  type Git,
  loadConfig,
  MemError,
  type MemoryStore,
  type Run,
  type Storage,
} from "@mem/core";
import { CONFIG_PATH } from "@mem/core/internal";
import { createFsStorage, createGit, createRun, findProject, type ProjectLocation } from "@mem/fs-store";
import { type UserFolders, userFolders } from "@mem/fs-store/internal";

/** The project and the machine, as a command or an MCP tool sees them. */
export interface Context {
  cwd: string;
  env: NodeJS.ProcessEnv;
  project: ProjectLocation;
  /** Rooted at the project. */
  storage: Storage;
  git: Git;
  run: Run;
  /** Whether there is a person at a terminal to ask. */
  interactive: boolean;
  userFolders(): UserFolders;
  /** The project's config, or the defaults when it has none. */
  config(): Promise<Config>;
  /** For the memory commands, which refuse to run without a config that enables them. */
  memories(): Promise<{ config: Config; store: MemoryStore }>;
  /** A path as the user typed it, made relative to the project's root. */
  projectPath(typed: string): string;
}

export function createContext(options: { cwd: string; env: NodeJS.ProcessEnv; interactive: boolean }): Context {
  const { cwd, env } = options;
  const project = findProject(cwd);
  const { root } = project;
  const storage = createFsStorage({ root });
  return {
    ...options,
    project,
    storage,
    git: createGit({ root, env }),
    run: createRun({ cwd: root, env }),
    userFolders: () => userFolders(env),
    config: async () => (await loadConfig(storage)) ?? createConfig(),
    async memories() {
      const config = await loadConfig(storage);
      if (!config)
        throw new MemError(
          "config_missing",
          `There is no config at ${join(root, CONFIG_PATH)}. Run \`mem init\` to make one.`,
        );
      return { config, store: createMemoryStore({ storage, config }) };
    },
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
