import { mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MemError, maskSecrets, type RunResult } from "@mem/core";
import { oneLine } from "@mem/core/internal";
import type { ModelRequest } from "@mem/extract";
import { createFsStorage, createRun } from "@mem/fs-store";
import type { Environment } from "../machine.js";
import type { Agent } from "./agents/agent.js";
import { claude } from "./agents/claude.js";
import { codex } from "./agents/codex.js";
import { gemini } from "./agents/gemini.js";

const AGENTS = { claude, codex, gemini };
const SYSTEM_FILE = "system.md";
/** The caller's signal sets the time limit. This one only ends a run that was forgotten. */
const LONGEST_RUN_MS = 3_600_000;
const LOGGED_OUT = /not logged in|\/login|\b401\b|unauthorized|auth method|authenticat|api key not valid/i;

/** One headless run of an installed agent, in a temporary folder of its own. */
export async function runAgent(
  host: keyof typeof AGENTS,
  env: Environment,
  { system, prompt, signal }: ModelRequest,
): Promise<string> {
  const agent = AGENTS[host];
  const cwd = await mkdtemp(join(env.TMPDIR || tmpdir(), "mem-ask-"));

  async function start(args: string[], more: Environment = {}, input = ""): Promise<RunResult> {
    // Some agents take their project from these, and not from the folder that they run in.
    const own = { ...env, ...more, MEM_OFF: "1", PWD: cwd, CLAUDE_PROJECT_DIR: undefined };
    const options = { cwd, env: own, input, signal, timeoutMs: LONGEST_RUN_MS };
    const result = await createRun()(host, args, options).catch((cause: unknown) => {
      if (!MemError.is(cause, "command_not_found")) throw cause;
      const message = `${agent.name} is not installed: there is no \`${host}\` on PATH. Install it, or ask another agent.`;
      throw new MemError("command_not_found", message, { cause });
    });
    if (result.timedOut) throw new MemError("model_timeout", `${agent.name} was stopped before it answered.`);
    return result;
  }

  async function run(args: string[]): Promise<string> {
    const result = await start(args);
    if (result.exitCode !== 0) throw failure(agent, result);
    return result.stdout;
  }

  try {
    const launch = await agent.prepare({ env, systemFile: join(cwd, SYSTEM_FILE), run });
    const folder = createFsStorage({ root: cwd });
    for (const [path, text] of Object.entries({ ...launch.files, [SYSTEM_FILE]: system || "Answer the request." }))
      await folder.update(path, () => Buffer.from(text));
    for (const [path, target] of Object.entries(launch.links ?? {})) await symlink(target, join(cwd, path));
    // A prompt that starts with a slash would be taken as one of the agent's commands.
    const result = await start(launch.args, launch.env, prompt.replace(/^(?=\s*\/)/, "Request:\n"));
    const { reply, error } = agent.read(result);
    if (error !== undefined || result.exitCode !== 0) throw failure(agent, result, error);
    if (reply?.trim()) return reply;
    throw new MemError("model_invalid_reply", `${agent.name} gave an empty reply. Try again, or ask another agent.`);
  } finally {
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

function failure({ name, login }: Agent, { exitCode, stdout, stderr }: RunResult, error?: string): MemError {
  const words = oneLine(maskSecrets(error ?? (stderr.trim() || stdout)));
  const said = words.slice(-400).replace(/\.$/, "") || `it ended with ${exitCode ?? "a signal"}`;
  return new MemError(
    "model_failed",
    LOGGED_OUT.test(said)
      ? `${name} is not logged in. ${login}, then try again. It said: ${said}.`
      : `${name} failed: ${said}. Check that it works by itself and is up to date.`,
  );
}
