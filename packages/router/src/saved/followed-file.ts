import { fileChecksum } from "@mem/core/internal";

/** How much of a growing file was read, and enough about those bytes to tell whether they are still the same. */
export interface ReadPosition {
  /** The file's stamp when it was read to its end. */
  stamp?: string;
  length: number;
  /** A checksum for each block, so that an append costs only the last one. */
  sums: number[];
}

const BLOCK = 1 << 16;

export function notFollowed(): ReadPosition {
  return { length: 0, sums: [] };
}

/** Whether the file only grew. An edit anywhere in what was read shows, even one that keeps the length. */
export function onlyGrew({ length, sums }: ReadPosition, bytes: Uint8Array): boolean {
  return bytes.length >= length && sums.every((sum, block) => sum === sumOf(bytes, block, length));
}

export function followTo(earlier: ReadPosition, bytes: Uint8Array, length: number, stamp?: string): ReadPosition {
  const sums = earlier.sums.slice(0, Math.floor(earlier.length / BLOCK));
  while (sums.length * BLOCK < length) sums.push(sumOf(bytes, sums.length, length));
  return { stamp, length, sums };
}

function sumOf(bytes: Uint8Array, block: number, length: number): number {
  return fileChecksum(bytes.subarray(block * BLOCK, Math.min(length, (block + 1) * BLOCK)));
}
