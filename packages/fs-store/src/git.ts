import type { Git } from "@mem/core";
import { createRun } from "./run.js";

// Reading must not rewrite the index, start a monitor program, or take a file name for a pattern.
const SETTINGS = [
  "core.fsmonitor=false",
  "core.quotePath=false",
  "color.ui=false",
  "diff.autoRefreshIndex=false",
  // A clone can hold a folder laid out as a bare repository, whose own config names filters for git to run.
  "safe.bareRepository=explicit",
];
const SAFE_OPTIONS = [
  "--no-pager",
  "--no-optional-locks",
  "--literal-pathspecs",
  ...SETTINGS.flatMap((setting) => ["-c", setting]),
];

/**
 * A `Git` that runs the installed `git` in `root`.
 *
 * @example
 * ```ts
 * import { createGit } from "@mem/fs-store";
 *
 * const git = createGit({ root: "." });
 * console.log((await git(["status", "--short"])).stdout);
 * ```
 */
export function createGit(options: {
  root: string;
  /** Default: this process's environment. */
  env?: Readonly<Record<string, string | undefined>>;
}): Git {
  // Inside a git hook these point at whichever repository ran the hook.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = options.env ?? process.env;
  const run = createRun({ cwd: options.root, env: { ...env, LC_ALL: "C", GIT_TERMINAL_PROMPT: "0" } });
  return (args) => run("git", [...SAFE_OPTIONS, ...args]);
}
