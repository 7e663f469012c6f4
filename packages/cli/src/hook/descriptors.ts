import { closeSync, existsSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import type { ByteSource } from "@mem/triggers/internal";

// Node compiles each of its own functions on first use, at about 0.1 ms apiece. So the hook keeps to the same few
// calls throughout, and does without `readFileSync`, `writeFileSync` and Buffer's methods.

/** The file stays open, and so stays the same file, until `close` or the end of the process. */
export function openIfPresent(file: string): (ByteSource & { close(): void }) | undefined {
  if (!existsSync(file)) return undefined;
  let descriptor: number;
  try {
    descriptor = openSync(file, "r");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
  return {
    length: fstatSync(descriptor).size,
    subarray: (start, end) => readPart(descriptor, start, end),
    close: () => closeSync(descriptor),
  };
}

export function readIfPresent(file: string): Uint8Array | undefined {
  const opened = openIfPresent(file);
  try {
    return opened?.subarray(0, opened.length);
  } finally {
    opened?.close();
  }
}

function readPart(descriptor: number, start: number, end: number): Uint8Array {
  const bytes = new Uint8Array(end - start);
  for (let done = 0; done < bytes.length; ) {
    const count = readSync(descriptor, bytes, done, bytes.length - done, start + done);
    if (count === 0) return bytes.subarray(0, done);
    done += count;
  }
  return bytes;
}

export function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) done += writeSync(descriptor, bytes, done);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}
