import { decoderFor } from "@mem/core/internal";

/** A whole text, or its chunks as a file stream yields them. */
export type TranscriptSource = string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Rows with images reach a few megabytes. A longer one is skipped, so that memory stays bounded. */
const LONGEST_LINE = 32 * 1024 * 1024;

/** The lines that each chunk completes, since an await for every line is slow. `undefined` stands for one too long. */
export async function* readLines(source: TranscriptSource): AsyncGenerator<(string | undefined)[]> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let line: string | undefined = "";
  for await (const chunk of typeof source === "string" || source instanceof Uint8Array ? [source] : source) {
    if (chunk.length === 0) continue;
    decoder ??= decoderFor(typeof chunk === "string" ? new Uint8Array() : chunk);
    const text = typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
    const lines: (string | undefined)[] = [];
    let start = 0;
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", start)) {
      lines.push(line === undefined ? undefined : line + text.slice(start, end));
      line = "";
      start = end + 1;
    }
    if (line !== undefined) line = line.length > LONGEST_LINE ? undefined : line + text.slice(start);
    yield lines;
  }
  if (line !== "") yield [line];
}
