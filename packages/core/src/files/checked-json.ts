import { checksum } from "../hash.js";

const LINE_FEED = 0x0a;

/** JSON behind a line with its checksum, for a cache. */
export function toCheckedJson(value: unknown): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify(value));
  const head = new TextEncoder().encode(`${checksum(json)}\n`);
  const bytes = new Uint8Array(head.length + json.length);
  bytes.set(head);
  bytes.set(json, head.length);
  return bytes;
}

/** `undefined` when the bytes are missing or damaged. */
export function fromCheckedJson<T>(bytes: Uint8Array | undefined): T | undefined {
  if (!bytes) return undefined;
  const start = bytes.indexOf(LINE_FEED) + 1;
  const [decoder, json] = [new TextDecoder(), bytes.subarray(start)];
  return decoder.decode(bytes.subarray(0, start)) === `${checksum(json)}\n`
    ? JSON.parse(decoder.decode(json))
    : undefined;
}
