import { recordClaudeOutput } from "../hosts/claude/steps.js";
import { type Json, recordOf, textOf } from "../json-values.js";
import type { StepRecorder } from "./step-recorder.js";

const UNFINISHED = /^(?:\[rejected by the user\]|aborted by user)/;

/** Whether a row is already a step, as in an exported conversation. */
export function isPlainRow(row: Json): boolean {
  if (row.role === "tool") return typeof row.name === "string";
  return (row.role === "user" || row.role === "assistant") && typeof row.text === "string";
}

export function recordPlainRow(row: Json, recorder: StepRecorder): void {
  const [id, text] = [textOf(row.id), textOf(row.role === "tool" ? row.output : row.text) ?? ""];
  if (row.role === "user") recorder.prompt(id, text);
  else if (row.role === "assistant") recorder.reply(id, text);
  else if (!UNFINISHED.test(text)) {
    const call = { tool_use_id: id, tool_name: textOf(row.name), tool_input: recordOf(row.input) };
    recordClaudeOutput([{ hook_event_name: "PreToolUse", ...call }], text, row.error === true, recorder);
  }
}
