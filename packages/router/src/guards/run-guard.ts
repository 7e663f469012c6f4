import type { Run } from "@mem/core";
import { MemError, maskSecrets } from "@mem/core/internal";
import { describeAction, type GuardAction } from "./action.js";
import { type GuardStage, invocation } from "./stages.js";

/** Which guard to run, and on what. */
export interface GuardCall {
  skill: string;
  stage: GuardStage;
  /** For `verify_action`: the files about to be written, or the shell command about to run. */
  action?: GuardAction;
  /** Passed to `verify_action.py` as JSON. Default: none. */
  context?: Record<string, unknown>;
  /** Default: 10,000, or 300,000 for `post_verify`, which may run the tests. */
  timeoutMs?: number;
}

/** What a guard said. Only `block` should stop anything. */
export interface GuardResult {
  /** `none`: there is no such guard. `error`: it crashed, ran out of time or could not start. */
  status: "ok" | "warn" | "block" | "none" | "unapproved" | "error";
  messages: string[];
  suggestions: string[];
  /** The script, when there is one. */
  path?: string;
  /** The end of its standard error, such as a test runner's last lines. */
  details?: string;
}

const MOST_LINES = 20;
const LONGEST_LINE = 500;
const LONGEST_DETAILS = 2000;

export async function runGuard(
  run: Run,
  script: { path: string; text: string },
  call: GuardCall,
): Promise<GuardResult> {
  const { path, text } = script;
  const { stage, action = {}, context = {}, timeoutMs = stage === "post_verify" ? 300_000 : 10_000 } = call;
  const [command, ...args] = invocation(stage, text, JSON.stringify(context));
  const broken = (message: string): GuardResult => ({ status: "error", messages: [message], suggestions: [], path });
  try {
    const { exitCode, stdout, stderr, timedOut } = await run(command, args, {
      input: describeAction(action),
      timeoutMs,
    });
    if (timedOut) return broken(`${path} was stopped after ${timeoutMs / 1000} s.`);
    const details = maskSecrets(stderr.slice(-10 * LONGEST_DETAILS))
      .slice(-LONGEST_DETAILS)
      .trim();
    const extra = details === "" ? {} : { details };
    if (exitCode !== 0 && exitCode !== 1) return { ...broken(`${path} ended with exit code ${exitCode}.`), ...extra };

    const messages = marked(stdout, /^HARNESS_(?:BLOCK|WARN):?/);
    if (exitCode === 1 && messages.length === 0) messages.push(`${path} objects, without saying why.`);
    const blocks = exitCode === 1 && stage !== "post_verify";
    const status = blocks ? "block" : messages.length > 0 ? "warn" : "ok";
    return { status, messages, suggestions: marked(stdout, /^HARNESS_SUGGEST:?/), path, ...extra };
  } catch (error) {
    if (MemError.is(error)) return broken(error.message);
    throw error;
  }
}

function marked(output: string, marker: RegExp): string[] {
  const lines = output.split("\n").filter((line) => marker.test(line));
  return lines
    .slice(0, MOST_LINES)
    .map((line) => maskSecrets(line.replace(marker, "")).slice(0, LONGEST_LINE).trim())
    .filter((line) => line !== "");
}
