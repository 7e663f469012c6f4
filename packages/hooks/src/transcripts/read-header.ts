import type { TranscriptFacts } from "../hosts/contract.js";
import { BUILT_IN_HOSTS } from "../hosts/definitions.js";
import { type Json, recordOf, unwrapJson } from "../json-values.js";
import { readLines, type TranscriptSource } from "./lines.js";
import { isPlainRow } from "./plain-rows.js";
import { isoTime } from "./step-recorder.js";

/** What the first rows of a transcript say about it. */
export interface TranscriptHeader extends TranscriptFacts {
  /** A host's name, or `plain` for a file of steps. */
  host: string;
  startedAt?: string;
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
  if (isPlainRow(row)) return { host: "plain", startedAt };
  const host = Object.values(BUILT_IN_HOSTS).find(({ transcripts }) => transcripts?.owns(row));
  const facts = host?.transcripts?.describe(row);
  return host && facts && { host: host.id, startedAt, ...facts };
}
