// A key is a hash of a few consecutive characters, without their case, and of the channel that they are sought in.
// Equal text always gives equal keys; a collision costs only a regex run. Changing any of this changes the cache format.

/** The texts of an event. Those of PostToolUse are numbered `AFTER_TOOL` higher than those of PreToolUse. */
export const CHANNEL = { prompt: 0, stop: 1, subject: 2, json: 3, content: 4 } as const;
export const AFTER_TOOL = 3;
export const CHANNEL_COUNT = 8;

/** The numbers of characters in a key. Few of them keep the scan fast. */
export const KEY_LENGTHS = [8, 5, 3, 2] as const;

/** Characters that were folded before, or 0. */
export const FOLDED: Uint8Array = new Uint8Array(0x10000);

/** A channel's gate has an entry for each pair of characters that a key can end in. */
export const GATE_SIZE = 4096;

export function gateIndex(channel: number, low: number): number {
  return channel * GATE_SIZE + (((low >>> 2) & 0xfc0) | (low & 0x3f));
}

/** The bit that stands for a key length in a gate. */
export function lengthBit(length: number): number {
  return 1 << (length - 1);
}

/** A byte that is the same for characters that a case-insensitive regex takes as the same. */
export function foldChar(code: number): number {
  return FOLDED[code] || learnChar(code);
}

function learnChar(code: number): number {
  const upper = String.fromCharCode(code).toUpperCase();
  const canonical = upper.length === 1 ? upper.charCodeAt(0) : code;
  FOLDED[code] = (canonical + (canonical >> 8) * 167) & 255 || 1;
  return FOLDED[code];
}

/** `low` holds the last four folded characters, and `high` those before them. */
export function mixKey(channel: number, high: number, low: number): number {
  return Math.imul(low ^ Math.imul(high + channel + 1, 0x2c1b3c6d), 0x9e3779b1);
}

/** A key for some characters of a literal, and where it is entered in the gates. */
export interface Window {
  key: number;
  gate: number;
  length: number;
}

export function windowOf(channel: number, text: string, from: number, length: number): Window {
  let [high, low] = [0, 0];
  for (let i = from; i < from + length; i++) {
    high = (high << 8) | (low >>> 24);
    low = (low << 8) | foldChar(text.charCodeAt(i));
  }
  return { key: mixKey(channel, high, low), gate: gateIndex(channel, low), length };
}

/** The key of the memories that have no literal to wait for: on any call of a tool, or with `*`, on any such event. */
export function keyOfName(event: string, tool: string): number {
  let key = event.length;
  for (let i = 0; i < tool.length; i++) key = Math.imul(key ^ tool.charCodeAt(i), 0x01000193);
  return Math.imul(key, 0x9e3779b1);
}

/** In place of an event, it names the tools whose input some pattern reads as JSON, which is costly to make. */
export const JSON_READERS = "json";
