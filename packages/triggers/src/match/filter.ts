import { AFTER_TOOL, CHANNEL, foldChar, keyOfName, mixKey } from "./filter-keys.js";
import type { Occasion } from "./read-event.js";

/** Which memories wait for which keys, in flat arrays that are used straight from a cache file's bytes. */
export interface FilterTable {
  /** For each channel, bit `n` says that it has keys of `n` characters. */
  lengths: Int32Array;
  /** One bit for each key's leading bits, which turns most positions of a text away. Its size is a power of two. */
  bitmap: Int32Array;
  /** Ascending. */
  keys: Int32Array;
  /** The memory that waits for the key at the same position. */
  ids: Int32Array;
}

export function bitmapShift(bitmap: Int32Array): number {
  return Math.clz32(bitmap.length * 32) + 1;
}

/** Gives the ids of the memories that could fire on an event, ascending. Its time does not depend on their number. */
export function openFilter({ lengths, bitmap, keys, ids }: FilterTable): (occasion: Occasion) => number[] {
  const shift = bitmapShift(bitmap);
  let hits: Set<number> | undefined;

  function probe(key: number): void {
    const bit = key >>> shift;
    if (((bitmap[bit >>> 5] as number) & (1 << bit)) !== 0) lookUp(key);
  }

  function lookUp(key: number): void {
    let from = 0;
    for (let to = keys.length; from < to; ) {
      const middle = (from + to) >>> 1;
      if ((keys[middle] as number) < key) from = middle + 1;
      else to = middle;
    }
    if (from === keys.length || keys[from] !== key) return;
    hits ??= new Set();
    hits.add(from);
  }

  function scan(channel: number, text: string): void {
    const used = lengths[channel] as number;
    if (used === 0) return;
    let high = 0;
    let low = 0;
    for (let i = 0; i < text.length; i++) {
      high = (high << 8) | (low >>> 24);
      low = (low << 8) | foldChar(text.charCodeAt(i));
      if (used & (1 << 8)) probe(mixKey(channel, high, low));
      if (used & (1 << 5)) probe(mixKey(channel, high & 0xff, low));
      if (used & (1 << 3)) probe(mixKey(channel, 0, low & 0xffffff));
      if (used & (1 << 2)) probe(mixKey(channel, 0, low & 0xffff));
    }
  }

  function scanCall(occasion: Occasion): void {
    const offset = occasion.event === "PostToolUse" ? AFTER_TOOL : 0;
    for (const { tools, texts, written } of occasion.targets) {
      for (const tool of tools) probe(keyOfName(occasion.event, tool));
      for (const text of texts) scan(CHANNEL.subject + offset, text);
      if (offset === 0 && written !== undefined) scan(CHANNEL.content, written);
    }
    if (lengths[CHANNEL.json + offset] !== 0) scan(CHANNEL.json + offset, occasion.json.text);
    if (offset === 0 || lengths[CHANNEL.content + offset] === 0) return;
    for (const { text } of occasion.output) scan(CHANNEL.content + offset, text);
  }

  function takeCandidates(): number[] {
    if (!hits) return [];
    const found: number[] = [];
    for (const first of hits) for (let i = first; keys[i] === keys[first]; i++) found.push(ids[i] as number);
    hits = undefined;
    return found.length === 1 ? found : [...new Set(found)].sort((a, b) => a - b);
  }

  return (occasion) => {
    probe(keyOfName(occasion.event, "*"));
    if (occasion.targets.length > 0) scanCall(occasion);
    else scan(occasion.event === "Stop" ? CHANNEL.stop : CHANNEL.prompt, occasion.text);
    return takeCandidates();
  };
}
