import {
  AFTER_TOOL,
  CHANNEL,
  FOLDED,
  foldChar,
  gateIndex,
  JSON_READERS,
  keyOfName,
  lengthBit,
  mixKey,
} from "./filter-keys.js";
import type { EventText } from "./read-event.js";

/** Which memories wait for which keys, in flat arrays that are used straight from a cache file's bytes. */
export interface FilterTable {
  /** For each channel, 1 if it has any key. */
  used: Int32Array;
  /** For each channel and pair of characters, the lengths of the keys that end in it. */
  gates: Uint8Array;
  /** One bit for each key's leading bits, which spares most searches in `keys`. Its size is a power of two. */
  bitmap: Int32Array;
  /** Ascending. */
  keys: Int32Array;
  /** The memory that waits for the key at the same position, or -1 for a key that is only asked about. */
  ids: Int32Array;
}

export function bitmapShift(bitmap: Int32Array): number {
  return Math.clz32(bitmap.length * 32) + 1;
}

/** Gives the ids of the memories that could fire on an event, ascending. Its time does not depend on their number. */
export function openFilter({ used, gates, bitmap, keys, ids }: FilterTable): (eventText: EventText) => number[] {
  const shift = bitmapShift(bitmap);
  let hits: Set<number> | undefined;

  function mayHave(key: number): boolean {
    const bit = key >>> shift;
    return ((bitmap[bit >>> 5] as number) & (1 << bit)) !== 0;
  }

  function probe(key: number): void {
    if (mayHave(key)) lookUp(key);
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

  // This loop sees every character of a 5 MB write, so the common case is two array reads and no call.
  function scan(channel: number, text: string): void {
    if (used[channel] === 0) return;
    const folded = FOLDED;
    const open = gates;
    let high = 0;
    let low = 0;
    for (let i = 0, end = text.length; i < end; i++) {
      const code = text.charCodeAt(i);
      high = (high << 8) | (low >>> 24);
      low = (low << 8) | (folded[code] || foldChar(code));
      const lengths = open[gateIndex(channel, low)] as number;
      if (lengths !== 0) probeEnding(channel, lengths, high, low);
    }
  }

  function probeEnding(channel: number, lengths: number, high: number, low: number): void {
    if (lengths & lengthBit(8)) probe(mixKey(channel, high, low));
    if (lengths & lengthBit(5)) probe(mixKey(channel, high & 0xff, low));
    if (lengths & lengthBit(3)) probe(mixKey(channel, 0, low & 0xffffff));
    if (lengths & lengthBit(2)) probe(mixKey(channel, 0, low & 0xffff));
  }

  function scanCall(eventText: EventText): void {
    const offset = eventText.event === "PostToolUse" ? AFTER_TOOL : 0;
    let readsJson = mayHave(keyOfName(JSON_READERS, "*"));
    for (const { tools, texts, written } of eventText.targets) {
      for (const tool of tools) {
        probe(keyOfName(eventText.event, tool));
        readsJson ||= mayHave(keyOfName(JSON_READERS, tool));
      }
      for (const text of texts) scan(CHANNEL.subject + offset, text);
      if (offset === 0 && written !== undefined) scan(CHANNEL.content, written);
    }
    if (readsJson && used[CHANNEL.json + offset] !== 0) scan(CHANNEL.json + offset, eventText.json.text);
    if (offset === 0 || used[CHANNEL.content + offset] === 0) return;
    for (const { text } of eventText.output) scan(CHANNEL.content + offset, text);
  }

  function takeCandidates(): number[] {
    if (!hits) return [];
    const found: number[] = [];
    for (const first of hits)
      for (let i = first; keys[i] === keys[first]; i++) if (ids[i] !== -1) found.push(ids[i] as number);
    hits = undefined;
    return found.length === 1 ? found : [...new Set(found)].sort((a, b) => a - b);
  }

  return (eventText) => {
    probe(keyOfName(eventText.event, "*"));
    if (eventText.targets.length > 0) scanCall(eventText);
    else scan(eventText.event === "Stop" ? CHANNEL.stop : CHANNEL.prompt, eventText.text);
    return takeCandidates();
  };
}
