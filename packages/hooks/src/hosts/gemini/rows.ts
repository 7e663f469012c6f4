import type { HookEvent } from "../../hook-event.js";
import { contentText, type Json, recordOf, recordsOf, textOf } from "../../json-values.js";
import type { Turn } from "../../transcripts/turn.js";
import { typedText } from "../../transcripts/typed-text.js";
import { geminiAdapter } from "./adapter.js";

/** A later row can replace a message or take it back, so the latest ones wait here. */
export interface GeminiState {
  held: Map<string, Json>;
  released: Set<string>;
}

/** How far back a rewind reaches. Holding every message would put a whole file in memory. */
const MOST_HELD = 500;
const UNFINISHED_STARTS = [
  "\\[Operation Cancelled\\]",
  "Tool execution (?:blocked:|denied by policy|for .* denied by policy)",
  "Command was (?:automatically )?cancelled",
  "Command (?:moved to|is running in) background",
];
const UNFINISHED = new RegExp(`^(?:${UNFINISHED_STARTS.join("|")})`);

export function isGeminiHeader(row: Json): boolean {
  return typeof row.sessionId === "string" && row.type === undefined && ("projectHash" in row || "kind" in row);
}

export function isGeminiRow(row: Json): boolean {
  if (row.type === undefined) return "$set" in row || "$rewindTo" in row || isGeminiHeader(row);
  return typeof row.id === "string" && (row.type === "gemini" || (row.type === "user" && "content" in row));
}

export function readGeminiRow(row: Json, turn: Turn, state: GeminiState): HookEvent[] {
  const { held, released } = state;
  if (typeof row.$rewindTo === "string") {
    const ids = [...held.keys()];
    const from = released.has(row.$rewindTo) ? 0 : ids.indexOf(row.$rewindTo);
    if (from >= 0) for (const id of ids.slice(from)) held.delete(id);
  } else if (typeof row.id === "string") {
    if (!released.has(row.id)) held.set(row.id, row);
  } else {
    const { sessionId, kind, messages } = recordOf(row.$set ?? row);
    turn.place.session_id = textOf(sessionId) ?? turn.place.session_id;
    if (kind === "subagent") turn.place.agent_id = turn.place.session_id;
    // A list of messages repeats the history, with old output cut out, so only its new messages count.
    for (const message of recordsOf(messages)) {
      const id = textOf(message.id);
      if (id !== undefined && !held.has(id) && !released.has(id)) held.set(id, message);
    }
  }
  return releaseGeminiMessages(turn, state, MOST_HELD);
}

/** Reads the oldest messages, until only `keep` are held. */
export function releaseGeminiMessages(turn: Turn, { held, released }: GeminiState, keep: number): HookEvent[] {
  const events: HookEvent[][] = [];
  for (const [id, message] of held) {
    if (held.size <= keep) break;
    held.delete(id);
    released.add(id);
    if (turn.recorder) turn.recorder.time = message.timestamp;
    if (message.type === "user") events.push(readPrompt(id, message, turn));
    else if (message.type === "gemini") events.push(readReply(id, message, turn));
  }
  return events.flat();
}

function readPrompt(id: string, { content, displayContent }: Json, turn: Turn): HookEvent[] {
  if (recordsOf(content).some((part) => part.functionResponse)) return [];
  // `displayContent` is what was typed, where a command or a named file was expanded.
  const prompt = typedText(contentText(displayContent) || contentText(content));
  if (prompt === "") return [];
  if (turn.place.agent_id === undefined) turn.recorder?.prompt(id, prompt);
  return [...turn.end(), turn.event({ hook_event_name: "UserPromptSubmit", prompt })];
}

function readReply(id: string, { content, toolCalls }: Json, turn: Turn): HookEvent[] {
  const text = textOf(content) ?? contentText(recordsOf(content).filter((part) => !part.thought));
  turn.said(text);
  turn.recorder?.reply(id, text);
  return recordsOf(toolCalls).flatMap((call) => readCall(call, turn));
}

function readCall({ id, name, args, status, result, resultDisplay }: Json, turn: Turn): HookEvent[] {
  const payload = { ...turn.place, tool_name: name, tool_input: args };
  const translate = (event: string, tool_response?: Json): HookEvent[] =>
    (geminiAdapter.toEvents(event, { ...payload, tool_response }) ?? []).map((each) =>
      each.tool_name === undefined ? each : { ...each, tool_use_id: textOf(id) },
    );
  const before = translate("BeforeTool");
  const text = resultText(result);
  if ((status !== "success" && status !== "error") || UNFINISHED.test(text)) return before;
  const after = translate("AfterTool", { llmContent: text, returnDisplay: resultDisplay, error: status === "error" });
  const output = textOf(after[0]?.tool_response) ?? "";
  if (recordOf(args).is_background !== true)
    turn.recorder?.result(before, output === "(empty)" ? "" : output, Boolean(after[0]?.exit_code));
  return [...before, ...after];
}

function resultText(result: unknown): string {
  const { output, error } = recordOf(recordOf(recordsOf(result)[0]?.functionResponse).response);
  const text = textOf(error) ?? textOf(output) ?? contentText(result);
  const fromHook = text.endsWith("</hook_context>") ? text.lastIndexOf("<hook_context>") : -1;
  const own = fromHook < 0 ? text : text.slice(0, fromHook).trimEnd();
  return own.replace(/^<untrusted_context>\n/, "").replace(/\n<\/untrusted_context>$/, "");
}
