import type { HookEvent } from "../../hook-event.js";
import { numberOf, recordOf, textOf, unwrapJson } from "../../json-values.js";
import type { StepRecorder } from "../../transcripts/step-recorder.js";

export interface CodexOutput {
  output: string;
  exitCode?: number;
  /** The number to poll the command with, while it is still running. */
  process?: string;
  /** The call was declined, went to the background, or was the user's own. */
  leftOut?: boolean;
}

const OUTPUT_MARK = "\nOutput:\n";
const NEVER_FINISHED = /rejected by user|aborted by user|^aborted$|blocked by PreToolUse hook|^command timed out/;
const FAILED = /^(?:apply_patch verification failed|\w+ failed(?: for |:)|failed to parse |unsupported call)/;
/** What Codex reports for a command that it stopped at its time limit, and for one stopped by Ctrl-C. */
const STOPPED_CODES: readonly unknown[] = [124, 130];

/** Splits a call's output from the header or the JSON that Codex wraps it in. */
export function parseCodexOutput(text: string): CodexOutput {
  const { output, metadata } = recordOf(unwrapJson(text));
  if (metadata) return { output: textOf(output) ?? text, exitCode: numberOf(recordOf(metadata).exit_code) };
  const split = text.indexOf(OUTPUT_MARK);
  const header = text.slice(0, Math.max(split, 0));
  const process = /^Process running with session ID (\d+)/m.exec(header)?.[1];
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)$/m.exec(header)?.[1];
  if (process === undefined && code === undefined) return { output: text };
  return { output: text.slice(split + OUTPUT_MARK.length), exitCode: code ? Number(code) : undefined, process };
}

/** Whether the call was refused, stopped or left running, and so is neither a success nor a failure. */
export function neverFinished({ output, exitCode, leftOut }: CodexOutput): boolean {
  if (leftOut || STOPPED_CODES.includes(exitCode)) return true;
  return exitCode !== 0 && NEVER_FINISHED.test(exitCode === undefined ? output : output.slice(0, 40));
}

export function recordCodexResult(calls: HookEvent[], result: CodexOutput, recorder: StepRecorder): void {
  const { output, exitCode } = result;
  // A poll is part of the command that it waits for.
  if (calls[0]?.tool_name === "write_stdin" || neverFinished(result)) return;
  recorder.result(calls, output, exitCode === undefined ? FAILED.test(output) : exitCode !== 0);
}
