import { fileChecksum } from "../hash.js";

const HEAD_BYTES = 16;

/** Text behind its checksum, for a cache. */
export function toCheckedText(text: string): Uint8Array {
  const encoder = new TextEncoder();
  const bytes = encoder.encode(" ".repeat(HEAD_BYTES) + text);
  bytes.set(encoder.encode(headOf(bytes)));
  return bytes;
}

/** `undefined` when the bytes are missing or damaged. */
export function fromCheckedText(bytes: Uint8Array | undefined): string | undefined {
  const text = new TextDecoder().decode(bytes);
  return bytes && text.startsWith(headOf(bytes)) ? text.slice(HEAD_BYTES) : undefined;
}

export function toCheckedJson(value: unknown): Uint8Array {
  return toCheckedText(JSON.stringify(value));
}

export function fromCheckedJson<T>(bytes: Uint8Array | undefined): T | undefined {
  const text = fromCheckedText(bytes);
  return text === undefined ? undefined : JSON.parse(text);
}

function headOf(bytes: Uint8Array): string {
  return String(fileChecksum(bytes.subarray(HEAD_BYTES))).padEnd(HEAD_BYTES);
}
