import type { HookEvent } from "../hook-event.js";
import { claude } from "../hosts/claude.js";
import { codex } from "../hosts/codex.js";
import { cursor } from "../hosts/cursor.js";
import { gemini } from "../hosts/gemini.js";
import { defined, type Json, recordOf, unwrapJson } from "../json-values.js";
import { readClaudeRow } from "./claude-rows.js";
import { readCodexRow } from "./codex-rows.js";
import { readLines, type TranscriptSource } from "./lines.js";
import { createTurn } from "./turn.js";

/**
 * Streams a Claude Code or Codex transcript as the events that its hooks would have seen.
 * A line may also be a saved hook payload. Unknown and damaged lines are skipped.
 */
export async function* readTranscript(source: TranscriptSource): AsyncGenerator<HookEvent> {
  const turn = createTurn();
  let started = false;
  for await (const line of readLines(source)) {
    const row = recordOf(unwrapJson(line.trimStart()));
    if (typeof row.hook_event_name === "string") {
      yield* readPayload(row.hook_event_name, row).map(defined);
      continue;
    }
    const events = "payload" in row ? readCodexRow(row, turn) : readClaudeRow(row, turn);
    if (!started && events.length > 0) {
      started = true;
      yield defined(turn.event({ hook_event_name: "SessionStart", source: "startup" }));
    }
    yield* events.map(defined);
  }
  yield* turn.end().map(defined);
}

/** Hosts name their events differently, so a saved payload shows whose it is. */
function readPayload(name: string, payload: Json): HookEvent[] {
  const own = "turn_id" in payload ? codex.toEvents(name, payload) : claude.toEvents(name, payload);
  return own ?? gemini.toEvents(name, payload) ?? cursor.toEvents(name, payload) ?? [];
}
