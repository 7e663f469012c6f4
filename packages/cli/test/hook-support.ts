import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { REPOSITORY, type Scratch } from "../../../scripts/test-support/scratch.js";

export const HOOK_BIN = join(REPOSITORY, "packages/cli/bin/mem-hook.cjs");
export const STORE = ".workflow/synapsys";

export function rule(name: string, pattern: string, more = "", folder = STORE) {
  const fields = `events: PreToolUse\ntrigger_pretool: Bash:${pattern}\ninject: full\n${more}`;
  return { [`${folder}/.synapsys.json`]: "{}", [`${folder}/${name}.md`]: `---\n${fields}\n---\nBody of ${name}.\n` };
}

export function call(project: Scratch, command: string, more = {}) {
  const payload = { hook_event_name: "PreToolUse", session_id: "one", cwd: project.root, tool_name: "Bash" };
  return JSON.stringify({ ...payload, tool_input: { command }, ...more });
}

/** What the hook prints. It throws unless the hook exits with 0 and keeps standard error empty. */
export function hook(project: Scratch, input: string, args = ["--host", "claude"], env = {}) {
  const { status, stdout, stderr } = project.node([HOOK_BIN, ...args], { input, env });
  if (status !== 0 || stderr !== "") throw new Error(`mem-hook exited with ${status}: ${stderr}`);
  return stdout;
}

/** Starts the hook in a process group of its own. */
export function startHook(project: Scratch, input: string, args = ["--host", "claude"]) {
  const options = { cwd: project.root, env: project.env, detached: true };
  const child = spawn(process.execPath, [HOOK_BIN, ...args], options);
  child.stdin.on("error", () => {}).end(input);
  return { child, output: Promise.all([text(child.stdout), once(child, "exit")]).then(([stdout]) => stdout) };
}
