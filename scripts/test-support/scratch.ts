import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

import { onTestFinished } from "vitest";
import { REPOSITORY } from "../workspace.js";

export { REPOSITORY };
export const MEM_BIN: string = join(REPOSITORY, "packages/cli/bin/mem.js");
export const ENABLED_CONFIG = { ".crux/crux-memories.json": '{ "flags": [{ "enableMemories": "true" }] }\n' };

/** A memory that was cited long ago, which shows that mem has been counting ever since. */
export const COUNTED_SINCE_2001 = {
  "memories/core/witness.memory.md": "---\ntitle: Witness\npinned: true\n---\n",
  ".crux/reference-tracking/witness.refs.yml": "references: 1\nlast_referenced: 2001-01-01\nstrength: 1\n",
};

type Files = Readonly<Record<string, string | Uint8Array>>;

interface RunOptions {
  input?: string | Uint8Array;
  /** Relative to the project. */
  cwd?: string;
  env?: Record<string, string>;
}

/** A git project and a HOME of their own, with an environment that inherits only PATH. */
export interface Scratch {
  root: string;
  home: string;
  env: Record<string, string>;
  write(files: Files): void;
  read(path: string): string;
  exists(path: string): boolean;
  git(...args: string[]): string;
  /** Commits everything, and returns the commit's hash. */
  commit(message?: string): string;
  node(args: readonly string[], options?: RunOptions): SpawnSyncReturns<string>;
  mem(args: readonly string[], options?: RunOptions): SpawnSyncReturns<string>;
  /** Runs `mem … --json`. */
  // biome-ignore lint/suspicious/noExplicitAny: tests read whichever fields they assert on
  memJson(args: readonly string[], options?: RunOptions): { status: number | null; json: any };
}

/** An empty folder that is removed when the running test ends. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mem-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export function writeFiles(root: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

export function scratchProject(files: Files = {}, name = "shop"): Scratch {
  const folder = scratchFolder();
  const [root, home] = [join(folder, name), join(folder, "home")];
  mkdirSync(root);
  writeFiles(home, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n" });
  const env = { PATH: process.env.PATH ?? "", HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  const spawn = (command: string, args: readonly string[], options: RunOptions = {}): SpawnSyncReturns<string> =>
    spawnSync(command, args, {
      cwd: join(root, options.cwd ?? ""),
      env: { ...env, ...options.env },
      input: options.input ?? "",
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      timeout: 100_000,
    });

  const scratch: Scratch = {
    root,
    home,
    env,
    write: (more) => writeFiles(root, more),
    read: (path) => readFileSync(join(root, path), "utf8"),
    exists: (path) => existsSync(join(root, path)),
    git(...args) {
      const { status, stdout, stderr } = spawn("git", args);
      if (status !== 0) throw new Error(`git ${args.join(" ")} failed: ${stderr}${stdout}`);
      return stdout.trim();
    },
    commit(message = "Change files") {
      scratch.git("add", "--all");
      scratch.git("commit", "--quiet", "--allow-empty", "--message", message);
      return scratch.git("rev-parse", "HEAD");
    },
    node: (args, options) => spawn(process.execPath, args, options),
    mem: (args, options) => scratch.node([MEM_BIN, ...args], options),
    memJson(args, options) {
      const { status, stdout, stderr } = scratch.mem([...args, "--json"], options);
      if (stdout === "") throw new Error(`mem ${args.join(" ")} printed no JSON: ${stderr}`);
      return { status, json: JSON.parse(stdout) };
    },
  };
  scratch.git("init", "--quiet");
  scratch.write(files);
  return scratch;
}
