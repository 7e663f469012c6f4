import { closeSync, openSync, readSync, statSync } from "node:fs";

const CHUNK_BYTES = 256 * 1024;

/** The end of a transcript, in chunks. A first line that this cuts is skipped by the reader. */
export function openTranscript(path: string, { lastBytes }: { lastBytes: number }): Iterable<Uint8Array> | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? chunksOf(path, Math.max(0, stats.size - lastBytes), stats.size) : undefined;
}

function* chunksOf(path: string, start: number, end: number): Generator<Uint8Array> {
  const descriptor = openSync(path, "r");
  try {
    for (let position = start; position < end; position += CHUNK_BYTES) {
      const chunk = new Uint8Array(Math.min(CHUNK_BYTES, end - position));
      yield chunk.subarray(0, readSync(descriptor, chunk, 0, chunk.length, position));
    }
  } finally {
    closeSync(descriptor);
  }
}
