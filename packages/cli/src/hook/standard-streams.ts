import { readSync, writeSync } from "node:fs";
import { decodeLeniently, MemError, messageOf } from "@mem/core/internal";

// Using process.stdin or process.stdout would load Node's streams, which takes longer than the rest of the hook.

const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;
const SMALL_CHUNK_BYTES = 4096;
const CHUNK_BYTES = 64 * 1024;

/** `head` is what has been read of it already, or `undefined` when nothing is sent. */
export function readPayload(head: Uint8Array | undefined): unknown {
  const text = head ? readAll(head) : "";
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the payload, which may hold a prompt or a secret.
    const problem = text.trim() === "" ? "empty" : "not valid JSON";
    throw new MemError(
      "invalid_input",
      `The hook's standard input was ${problem}. A host sends one JSON object there.`,
    );
  }
}

export function writeOut(text: string): void {
  const bytes = new TextEncoder().encode(text);
  for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(1, bytes, done));
}

function readAll(head: Uint8Array): string {
  const chunks = [head];
  let size = head.length;
  for (let chunk = new Uint8Array(SMALL_CHUNK_BYTES); ; ) {
    const count = whenReady(() => readSync(0, chunk, 0, chunk.length, null));
    if (count === 0) break;
    size += count;
    // Past the limit the rest is still read, so that the host's write does not fail.
    if (size > MAX_PAYLOAD_BYTES) continue;
    chunks.push(chunk.subarray(0, count));
    chunk = count < chunk.length ? chunk.subarray(count) : new Uint8Array(CHUNK_BYTES);
  }
  if (size <= MAX_PAYLOAD_BYTES) return decodeLeniently(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
  throw new MemError(
    "payload_too_large",
    "A hook payload was over the limit of 64 MiB, so no memory was matched to it.",
  );
}

/** Retries a read or write until the pipe is ready, since a host may hand over a non-blocking one. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN")
        throw new MemError("invalid_input", `The hook lost its pipe to the host: ${messageOf(error)}`);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
