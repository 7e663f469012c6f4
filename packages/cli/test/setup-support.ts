import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import {
  MEM_BIN,
  REPOSITORY,
  type Scratch,
  scratchFolder,
  scratchProject,
  writeFiles,
} from "../../../scripts/test-support/scratch.js";
import { HOOK_BIN } from "./hook-support.js";

/** Puts mem's two commands in a folder, as npm does. */
export function linkMem(folder: string) {
  mkdirSync(folder, { recursive: true });
  for (const [name, script] of Object.entries({ mem: MEM_BIN, "mem-hook": HOOK_BIN })) {
    if (process.platform !== "win32") symlinkSync(script, join(folder, name));
    else
      writeFiles(folder, {
        [`${name}.cmd`]: `@node "%dp0%\\${relative(folder, script)}" %*`.replace("@", "@set dp0=%~dp0\r\n@"),
      });
  }
  return folder;
}

/** As after a global install. The hosts then get the commands that a team commits. */
export function putMemOnPath(project: Scratch) {
  project.env.PATH += delimiter + linkMem(scratchFolder());
}

/** A project that has mem among its own dependencies. */
export function projectWithMem(files: Record<string, string> = {}, name = "my shop") {
  const project = scratchProject({ ".gitignore": "node_modules\n", ...files }, name);
  linkMem(join(project.root, "node_modules/.bin"));
  return project;
}

/** What a teammate has after cloning: another path, another home folder, and no mem. */
export function cloneOf(project: Scratch) {
  project.commit();
  const clone = scratchProject({}, "their (copy) [2]");
  clone.git("pull", "--quiet", project.root, "main");
  return clone;
}

/** The command that a settings file gives for the moment before a tool runs. */
export function registered(settings: string, field = "command"): string {
  const { hooks } = JSON.parse(settings);
  const [entry] = hooks.PreToolUse ?? hooks.BeforeTool ?? hooks.preToolUse;
  return (entry.hooks?.[0] ?? entry)[field];
}

export function runLine(
  project: Scratch,
  line: string,
  payload: unknown,
  { cwd = "", env = {}, shell = ["/bin/sh", "-c"] } = {},
) {
  const [program, ...flags] = shell;
  const { status, stdout, stderr } = spawnSync(program, [...flags, line], {
    cwd: join(project.root, cwd),
    env: { ...project.env, ...env },
    input: typeof payload === "string" ? payload : JSON.stringify(payload),
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}

/** Builds the Claude Code plugin, away from the repository and its node_modules. */
export function buildPlugin() {
  const folder = join(scratchFolder(), "the plugin");
  const tsx = [join(REPOSITORY, "node_modules/tsx/dist/cli.mjs"), "--tsconfig", "tsconfig.base.json"];
  execFileSync(process.execPath, [...tsx, "scripts/claude-plugin.ts", folder], {
    cwd: REPOSITORY,
    env: { PATH: process.env.PATH },
  });
  return folder;
}
