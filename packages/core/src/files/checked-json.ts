import { fileChecksum } from "../hash.js";

const HEAD_BYTES = 16;

/** JSON behind its checksum, for a cache. */
export function toCheckedJson(value: unknown): Uint8Array {
  const encoder = new TextEncoder();
  const bytes = encoder.encode(" ".repeat(HEAD_BYTES) + JSON.stringify(value));
  bytes.set(encoder.encode(headOf(bytes)));
  return bytes;
}

/** `undefined` when the bytes are missing or damaged. */
export function fromCheckedJson<T>(bytes: Uint8Array | undefined): T | undefined {
  const text = new TextDecoder().decode(bytes);
  return bytes && text.startsWith(headOf(bytes)) ? JSON.parse(text.slice(HEAD_BYTES)) : undefined;
}

function headOf(bytes: Uint8Array): string {
  return String(fileChecksum(bytes.subarray(HEAD_BYTES))).padEnd(HEAD_BYTES);
}
