import { crc32 } from "@mem/core/internal";

/** How much of a growing file was read, and the CRC of those bytes, which tells whether they are still the same. */
export interface ReadPosition {
  /** The file's stamp when it was read to its end. */
  stamp?: string;
  length: number;
  crc: number;
}

export function notFollowed(): ReadPosition {
  return { length: 0, crc: 0 };
}

/** Whether the file only grew. An edit anywhere in what was read shows, even one that keeps the length. */
export function onlyGrew({ length, crc }: ReadPosition, bytes: Uint8Array): boolean {
  return bytes.length >= length && crc32(bytes.subarray(0, length)) === crc;
}

export function advancedBy({ length, crc }: ReadPosition, gained: Uint8Array, stamp?: string): ReadPosition {
  return { stamp, length: length + gained.length, crc: crc32(gained, crc) };
}
