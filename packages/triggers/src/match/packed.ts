import { checksum, MemError } from "@mem/core/internal";
import type { TriggerMemory } from "../trigger-memory.js";
import type { FilterTable } from "./filter.js";
import { CHANNEL_COUNT, GATE_SIZE } from "./filter-keys.js";
import { openMatcher } from "./matcher.js";
import type { Matcher, MatcherOptions } from "./types.js";

// The layout, in 32-bit words of this machine: a header, the filter's arrays, where each record ends, and its digest.
// The records follow, each one memory as JSON.

/** Raise this when the layout, the keys or the meaning of a record changes. */
const FORMAT = 0x6d656d04;
const HEADER_WORDS = 5;
const GATE_WORDS = (CHANNEL_COUNT * GATE_SIZE) / 4;

/** A matcher whose memories can also be read by their place in it. */
export interface RestoredMatcher extends Matcher {
  count: number;
  memoryAt(place: number): TriggerMemory;
  /** A number that changes whenever that memory does. */
  digestAt(place: number): number;
  recordAt(place: number): Uint8Array;
  table: FilterTable;
}

/** One memory as JSON. Its digest is below 2^53. */
export interface PackedRule {
  record: Uint8Array;
  digest: number;
}

export function packRule(memory: TriggerMemory, digest?: number): PackedRule {
  const record = new TextEncoder().encode(JSON.stringify(memory));
  return { record, digest: digest ?? checksum(record) };
}

export function packMatcher({ used, gates, bitmap, keys, ids }: FilterTable, rules: readonly PackedRule[]): Uint8Array {
  const records = rules.map(({ record }) => record);
  const digests = [rules.map(({ digest }) => digest / 2 ** 32), rules.map(({ digest }) => digest % 2 ** 32)];
  const wordCount = HEADER_WORDS + used.length + GATE_WORDS + bitmap.length + 2 * keys.length + 3 * records.length;
  const bytes = new Uint8Array(records.reduce((size, record) => size + record.length, wordCount * 4));
  let end = wordCount * 4;
  const ends = records.map((record) => {
    bytes.set(record, end);
    end += record.length;
    return end;
  });
  const words = new Int32Array(bytes.buffer, 0, wordCount);
  let at = 0;
  const header = [FORMAT, bytes.length, bitmap.length, keys.length, ends.length];
  for (const part of [header, new Int32Array(gates.slice().buffer), used, bitmap, keys, ids, ends, ...digests]) {
    words.set(part, at);
    at += part.length;
  }
  return bytes;
}

/**
 * Opens the bytes of `serializeMatcher`, in a time that does not depend on the number of memories.
 * It gives `undefined` for bytes that are cut off or come from another release: compile again then.
 */
export function restoreMatcher(packed: Uint8Array, options: MatcherOptions = {}): Matcher | undefined {
  return restoreMatcherFrom(packed, options);
}

/** It decodes the record of a memory only when an event could fire it. */
export function restoreMatcherFrom(source: Uint8Array, options: MatcherOptions): RestoredMatcher | undefined {
  if (source.length < HEADER_WORDS * 4) return undefined;
  const [format, size, bitmapWords = 0, keyCount = 0, count = 0] = firstWords(source, HEADER_WORDS);
  const wordCount = HEADER_WORDS + GATE_WORDS + CHANNEL_COUNT + bitmapWords + 2 * keyCount + 3 * count;
  if (format !== FORMAT || size !== source.length || wordCount < 0 || wordCount * 4 > size) return undefined;
  const words = firstWords(source, wordCount);
  let at = HEADER_WORDS;
  const take = (size: number): Int32Array => {
    at += size;
    return words.subarray(at - size, at);
  };
  const gateWords = take(GATE_WORDS);
  const gates = new Uint8Array(gateWords.buffer, gateWords.byteOffset, gateWords.byteLength);
  const table = {
    gates,
    used: take(CHANNEL_COUNT),
    bitmap: take(bitmapWords),
    keys: take(keyCount),
    ids: take(keyCount),
  };
  const [ends, highs, lows] = [take(count), take(count), take(count)];
  if ((ends.at(-1) ?? at * 4) !== size) return undefined;

  const recordAt = (id: number): Uint8Array => source.subarray(ends[id - 1] ?? at * 4, ends[id] as number);
  function memoryAt(id: number): TriggerMemory {
    try {
      return JSON.parse(new TextDecoder().decode(recordAt(id)));
    } catch (cause) {
      throw new MemError("damaged_cache", "The serialized matcher is damaged. Delete it and compile again.", { cause });
    }
  }
  const digestAt = (id: number): number => (highs[id] as number) * 2 ** 32 + ((lows[id] as number) >>> 0);
  return { ...openMatcher(table, count, memoryAt, options), count, memoryAt, digestAt, recordAt, table };
}

function firstWords(source: Uint8Array, count: number): Int32Array {
  const part = source.subarray(0, count * 4);
  const aligned = part.byteOffset % 4 === 0 ? part : new Uint8Array(part);
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length >>> 2);
}
