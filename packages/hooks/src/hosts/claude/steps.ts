import type { HookEvent } from "../../hook-event.js";
import { contentText, type Json, recordOf, textOf } from "../../json-values.js";
import type { StepRecorder } from "../../transcripts/step-recorder.js";

const REFUSED = "The user doesn't want to";
/** Older versions have no `toolDenialKind`, so the start of the text has to tell. */
const UNFINISHED_STARTS = [
  REFUSED,
  "\\[Request interrupted",
  "\\[Tool call did not complete",
  "Interrupted by user",
  "Sibling tool call errored",
  "Cancelled: ",
  "Command timed out after",
  "Command was aborted",
  "Permission (?:to use|for this) ",
  "Claude requested permissions to",
  "This (?:Bash )?command (?:requires approval|contains multiple operations)",
  "PreToolUse:\\S+ hook ",
  "Hook PreToolUse:",
  "\\S+ is temporarily unavailable, so auto mode",
];
const UNFINISHED = new RegExp(`^(?:${UNFINISHED_STARTS.join("|")})`);
const BACKGROUND = /^Command (?:running in background|was manually backgrounded|.{0,80}moved to the background)/;
const PREVIEW = /^<persisted-output>\n.*\n+Preview .*\n/;

/** Records the text of a `user` or `assistant` row, unless the client or another agent wrote it. */
export function recordClaudeText(row: Json, recorder: StepRecorder): void {
  const { content, model } = recordOf(row.message);
  if (row.type === "assistant") {
    if (model !== "<synthetic>" && !row.isApiErrorMessage) recorder.reply(textOf(row.uuid), contentText(content));
  } else if (isFromPerson(row) && !row.isCompactSummary && !row.isVisibleInTranscriptOnly && !row.planContent) {
    recorder.prompt(textOf(row.turnPromptId ?? row.promptId ?? row.uuid), contentText(content));
  }
}

/** A message typed while the agent works is kept as an attachment. */
export function recordClaudeQueued(row: Json, recorder: StepRecorder): void {
  const queued = recordOf(row.attachment);
  if (queued.type !== "queued_command" || (queued.commandMode ?? "prompt") !== "prompt") return;
  if (isFromPerson(row) && isFromPerson(queued)) recorder.prompt(textOf(row.uuid), contentText(queued.prompt));
}

export function recordClaudeResult(calls: HookEvent[], result: Json, row: Json, recorder: StepRecorder): void {
  const failed = result.is_error === true;
  const text = contentText(result.content);
  if (failed && isFromPerson(row) && (row.toolDenialKind === "user-rejected" || text.startsWith(REFUSED)))
    recorder.prompt(textOf(result.tool_use_id), refusalReason(text));
  const { interrupted, backgroundTaskId, status } = recordOf(row.toolUseResult);
  if ((failed && wasDenied(row)) || interrupted || backgroundTaskId || status === "async_launched") return;
  recordClaudeOutput(calls, text, failed, recorder);
}

/** Records a result by its text alone, unless that says that the call never ran to its end. */
export function recordClaudeOutput(calls: HookEvent[], text: string, failed: boolean, recorder: StepRecorder): void {
  const output = unwrap(text, failed);
  if (!(failed ? UNFINISHED : BACKGROUND).test(output)) recorder.result(calls, output, failed);
}

/** Whether a result that is marked as an error was a refusal or an interruption. */
export function neverFinished(text: string, row: Json): boolean {
  return wasDenied(row) || UNFINISHED.test(unwrap(text, true));
}

function wasDenied({ toolDenialKind, permissionDecision }: Json): boolean {
  return Boolean(toolDenialKind) || /^(?:deny|reject)/.test(textOf(recordOf(permissionDecision).decision) ?? "");
}

function isFromPerson({ isMeta, isSidechain, origin }: Json): boolean {
  return !isMeta && !isSidechain && (recordOf(origin).kind ?? "human") === "human";
}

function refusalReason(text: string): string {
  return /(?:the user said|reason for the rejection):\s([\s\S]*?)(?:\n\nNote: The user's|$)/.exec(text)?.[1] ?? "";
}

function unwrap(text: string, failed: boolean): string {
  let output = text;
  while (output.trimEnd().endsWith("</system-reminder>") && output.includes("<system-reminder>"))
    output = output.slice(0, output.lastIndexOf("<system-reminder>")).trimEnd();
  if (failed) output = output.replace(/^Exit code -?\d+\n?/, "");
  if (output.startsWith("<tool_use_error>")) return output.replace(/<\/?tool_use_error>/g, "");
  return PREVIEW.test(output) ? output.replace(PREVIEW, "").replace(/\n<\/persisted-output>$/, "") : output;
}
