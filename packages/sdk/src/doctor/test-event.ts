import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { RunResult } from "@mem/core";
import type { Host } from "@mem/hooks";
import { LAYOUTS } from "@mem/hooks/internal";
import type { Machine } from "../machine.js";
import { type Finding, failure, ok } from "./finding.js";

const PROOF = "The test memory fired.";
const MEMORY = `---\nevents: PreToolUse\ntrigger_pretool: Bash:^mem-doctor-test\nenforce: block\n---\n${PROOF}\n`;
const CALLS: Readonly<Record<Host, { hook_event_name: string; tool_name: string }>> = {
  claude: { hook_event_name: "PreToolUse", tool_name: "Bash" },
  codex: { hook_event_name: "PreToolUse", tool_name: "Bash" },
  gemini: { hook_event_name: "BeforeTool", tool_name: "run_shell_command" },
  cursor: { hook_event_name: "preToolUse", tool_name: "Shell" },
};

/** Starts the hook as the host would, on a throwaway project whose one memory must block the call. */
export async function fireTestEvent(
  machine: Machine,
  command: readonly string[],
  host: Host,
  commandLine?: string,
): Promise<Finding> {
  const folder = mkdtempSync(join(tmpdir(), "mem-doctor-"));
  try {
    const [cwd, home] = [join(folder, "project"), join(folder, "home")];
    const store = join(cwd, ".workflow/synapsys");
    for (const path of [store, join(cwd, ".git"), home]) mkdirSync(path, { recursive: true });
    writeFileSync(join(store, ".synapsys.json"), "{}");
    writeFileSync(join(store, "test.md"), MEMORY);

    const viaShell = commandLine !== undefined && process.platform !== "win32";
    const [program = "", ...args] = viaShell ? ["/bin/sh", "-c", commandLine] : [...command, "--host", host];
    const input = JSON.stringify({ ...CALLS[host], cwd, tool_input: { command: "mem-doctor-test" } });
    const env = { ...machine.env, HOME: home, XDG_CACHE_HOME: undefined, XDG_STATE_HOME: undefined };
    const fire = (): Promise<RunResult> => machine.run(program, args, { cwd, env, input, timeoutMs: 30_000 });
    // The first event fills the cache.
    await fire();
    const start = performance.now();
    const { exitCode, stdout, stderr } = await fire();
    const subject = commandLine === undefined ? "mem-hook" : `${LAYOUTS[host].name}'s hook`;
    if (exitCode === 0 && stdout.includes(PROOF) && stdout.includes('"deny"')) {
      return ok(`${subject} blocked a test call in ${Math.round(performance.now() - start)} ms.`);
    }
    const message = `${subject} did not answer a test call (exit code ${exitCode}). ${stderr.trim().slice(0, 300)}`;
    return failure("test_event_failed", message.trim(), `Install mem again, then run \`mem install --host ${host}\`.`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
