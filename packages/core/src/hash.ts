/** A short name for a text, safe in a path. It is not cryptographic: node:crypto takes longer to load than a hook runs. */
export function shortHash(text: string): string {
  const { imul } = Math;
  let [low, high] = [0x811c9dc5 | 0, 0x2545f491];
  for (let i = 0, end = text.length; i < end; i++) {
    low = imul(low ^ text.charCodeAt(i), 0x01000193);
    high = imul(high ^ low, 0x9e3779b1 | 0) ^ (high >>> 15);
  }
  return (high >>> 0).toString(16).padStart(8, "0") + (low >>> 0).toString(16).padStart(8, "0");
}

/** Like `shortHash`, for bytes, and as a number below 2^53. It takes four at a time, in this machine's byte order. */
export function checksum(bytes: Uint8Array): number {
  const { buffer, byteOffset, length } = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  const words = new Int32Array(buffer, byteOffset, length >> 2);
  const { imul } = Math;
  let low = 0x811c9dc5 | 0;
  let high = length;
  for (let at = length & ~3; at < length; at++) low = imul(low ^ (bytes[at] as number), 0x01000193);
  for (let i = 0, end = words.length; i < end; i++) {
    low = imul(low ^ (words[i] as number), 0x01000193) ^ (low >>> 13);
    high = (high + low) | 0;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Shows whether stored bytes have changed. Loading node:zlib takes longer than `checksum` does on a short file. */
export function fileChecksum(bytes: Uint8Array): number {
  return bytes.length < 16_384 ? checksum(bytes) : crc32(bytes);
}

/** `before` is the CRC of the bytes that come before these. */
export function crc32(bytes: Uint8Array, before = 0): number {
  // Node gives 0 for some empty arrays, whatever came before.
  return bytes.length === 0 ? before : process.getBuiltinModule("node:zlib").crc32(bytes, before);
}

/** node:crypto is fetched on use, because most hook events have no need of it. */
export function sha256Hex(content: string | Uint8Array): string {
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(content).digest("hex");
}
