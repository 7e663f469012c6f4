import type { HookEvent } from "../hook-event.js";
import { claude } from "../hosts/claude.js";
import { codex } from "../hosts/codex.js";
import { cursor } from "../hosts/cursor.js";
import { gemini } from "../hosts/gemini.js";
import { defined, type Json, recordOf, unwrapJson } from "../json-values.js";
import { readLines, type TranscriptSource } from "./lines.js";
import { createRowReader } from "./row-reader.js";
import { createTurn } from "./turn.js";

/**
 * Streams a Claude Code, Codex or Gemini CLI transcript as the events that its hooks would have seen.
 * A line may also be a saved hook payload. Unknown and damaged lines are skipped.
 */
export async function* readTranscript(source: TranscriptSource): AsyncGenerator<HookEvent> {
  const turn = createTurn();
  const rows = createRowReader(turn);
  let started = false;
  const withStart = (events: HookEvent[]): HookEvent[] => {
    if (started || events.length === 0) return events;
    started = true;
    return [turn.event({ hook_event_name: "SessionStart", source: "startup" }), ...events];
  };
  for await (const lines of readLines(source)) {
    for (const line of lines) {
      const row = recordOf(unwrapJson(line?.trimStart()));
      const name = row.hook_event_name;
      yield* (typeof name === "string" ? readPayload(name, row) : withStart(rows.read(row))).map(defined);
    }
  }
  yield* withStart(rows.finish()).map(defined);
  yield* turn.end().map(defined);
}

/** Hosts name their events differently, so a saved payload shows whose it is. */
function readPayload(name: string, payload: Json): HookEvent[] {
  const own = "turn_id" in payload ? codex.toEvents(name, payload) : claude.toEvents(name, payload);
  return own ?? gemini.toEvents(name, payload) ?? cursor.toEvents(name, payload) ?? [];
}
