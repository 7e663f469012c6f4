import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { RunResult } from "@mem/core";
import { TRIGGER_STORES } from "@mem/core/internal";
import type { Host } from "@mem/hooks";
import { BUILT_IN_HOSTS } from "@mem/hooks/internal";
import type { Machine } from "../machine.js";
import { type Finding, failure, ok } from "./finding.js";

const PROOF = "The test memory fired.";
const MEMORY = `---\nevents: PreToolUse\ntrigger_pretool: Bash:^mem-doctor-test\nenforce: block\n---\n${PROOF}\n`;

/** Starts the hook as the host would, on a throwaway project whose one memory must block the call. */
export async function fireTestEvent(
  machine: Machine,
  command: readonly string[],
  host: Host,
  registered?: { line: string | undefined },
): Promise<Finding> {
  const folder = mkdtempSync(join(tmpdir(), "mem-doctor-"));
  try {
    const [cwd, home] = [join(folder, "project"), join(folder, "home")];
    const store = join(cwd, TRIGGER_STORES[0]);
    for (const path of [store, join(cwd, ".git"), home]) mkdirSync(path, { recursive: true });
    writeFileSync(join(store, ".synapsys.json"), "{}");
    writeFileSync(join(store, "test.md"), MEMORY);

    const line = process.platform === "win32" ? undefined : registered?.line;
    const [program = "", ...args] = line ? ["/bin/sh", "-c", line] : [...command, "--host", host];
    const input = JSON.stringify(BUILT_IN_HOSTS[host].shellCall("mem-doctor-test", cwd));
    // A shared line looks for mem from the real project and the real home folder.
    const { root } = machine.project;
    const env = { ...machine.env, CLAUDE_PROJECT_DIR: root, PWD: root, XDG_CACHE_HOME: home, XDG_STATE_HOME: home };
    const fire = (): Promise<RunResult> => machine.run(program, args, { cwd: root, env, input, timeoutMs: 30_000 });
    // The first event fills the cache.
    await fire();
    const start = performance.now();
    const { exitCode, stdout, stderr } = await fire();
    const subject = registered ? `${BUILT_IN_HOSTS[host].layout.name}'s hook` : "mem-hook";
    if (exitCode === 0 && stdout.includes(PROOF) && stdout.includes('"deny"')) {
      return ok(`${subject} blocked a test call in ${Math.round(performance.now() - start)} ms.`);
    }
    const message = `${subject} did not answer a test call (exit code ${exitCode}). ${stderr.trim().slice(0, 300)}`;
    return failure("test_event_failed", message.trim(), `Install mem again, then run \`mem install --host ${host}\`.`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
