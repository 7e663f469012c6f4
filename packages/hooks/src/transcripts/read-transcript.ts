import type { HookEvent } from "../hook-event.js";
import type { HostDefinition } from "../hosts/contract.js";
import { BUILT_IN_HOSTS, definitionOf } from "../hosts/definitions.js";
import type { Host } from "../hosts/host.js";
import { defined, type Json, recordOf, unwrapJson } from "../json-values.js";
import { readLines, type TranscriptSource } from "./lines.js";
import { createRowReader } from "./row-reader.js";
import { createTurn } from "./turn.js";

/**
 * Streams a transcript as the events that its host's hooks would have seen. Without `host`, each row shows which built-in one wrote it.
 * A line may also be a saved hook payload. Unknown and damaged lines are skipped.
 *
 * @example
 * ```ts
 * import { createReadStream } from "node:fs";
 * import { readTranscript } from "@mem/hooks";
 *
 * for await (const event of readTranscript(createReadStream("session.jsonl"))) console.log(event.hook_event_name);
 * ```
 */
export async function* readTranscript(
  source: TranscriptSource,
  options: { host?: Host | HostDefinition } = {},
): AsyncGenerator<HookEvent> {
  const turn = createTurn();
  const hosts = options.host === undefined ? Object.values(BUILT_IN_HOSTS) : [definitionOf(options.host)];
  const rows = createRowReader(turn, hosts);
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
      yield* (typeof name === "string" ? readPayload(hosts, name, row) : withStart(rows.read(row))).map(defined);
    }
  }
  yield* withStart(rows.finish()).map(defined);
  yield* turn.end().map(defined);
}

/** Reads a saved hook payload. The spelling of its event shows which host sent it. */
function readPayload(hosts: readonly HostDefinition[], name: string, payload: Json): HookEvent[] {
  const marked = hosts.filter(({ transcripts }) => transcripts?.owns(payload));
  for (const host of [...marked, ...hosts]) {
    const events = host.toEvents(name, payload);
    if (events) return events;
  }
  return [];
}
