import { type Json, recordOf, textOf, unwrapJson } from "../json-values.js";
import { isCodexSubagent } from "./codex-rows.js";
import { isGeminiHeader, isGeminiRow } from "./gemini-rows.js";
import { readLines, type TranscriptSource } from "./lines.js";
import { isPlainRow } from "./plain-rows.js";
import { isoTime } from "./step-recorder.js";

/** What the first rows of a transcript say about it. */
export interface TranscriptHeader {
  host: "claude" | "codex" | "gemini" | "plain";
  sessionId?: string;
  cwd?: string;
  startedAt?: string;
  isSubagent?: boolean;
}

const MOST_LINES = 1000;

/** Reads only as far as the first row that shows the host. `undefined` when the text holds no conversation. */
export async function readTranscriptHeader(source: TranscriptSource): Promise<TranscriptHeader | undefined> {
  let count = 0;
  for await (const lines of readLines(source)) {
    for (const line of lines) {
      const header = headerOf(recordOf(unwrapJson(line?.trimStart())));
      if (header || ++count >= MOST_LINES) return header;
    }
  }
  return undefined;
}

function headerOf(row: Json): TranscriptHeader | undefined {
  const startedAt = isoTime(row.timestamp ?? row.startTime ?? row.at);
  const sessionId = textOf(row.sessionId);
  if (isPlainRow(row)) return { host: "plain", startedAt };
  if (isGeminiHeader(row)) return { host: "gemini", sessionId, startedAt, isSubagent: row.kind === "subagent" };
  if (isGeminiRow(row)) return { host: "gemini", startedAt };
  const payload = recordOf(row.payload);
  if (row.type === "session_meta") {
    const spawn = recordOf(recordOf(recordOf(payload.source).subagent).thread_spawn);
    const id = textOf(payload.session_id ?? payload.parent_thread_id ?? spawn.parent_thread_id ?? payload.id);
    return { host: "codex", sessionId: id, cwd: textOf(payload.cwd), startedAt, isSubagent: isCodexSubagent(payload) };
  }
  // With its first row damaged, a rollout still says where it ran at the start of each turn.
  if (row.type === "turn_context" || payload.type === "function_call")
    return { host: "codex", cwd: textOf(payload.cwd), startedAt };
  if ((row.type !== "user" && row.type !== "assistant") || !row.message) return undefined;
  return { host: "claude", sessionId, cwd: textOf(row.cwd), startedAt, isSubagent: row.isSidechain === true };
}
