const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "{": "}" };

/**
 * For each opener of a closed group, class or count in regex text, the position of its closer.
 * An opener that is never closed is left out, so that it cannot swallow what follows.
 */
export function closersOf(text: string): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  let classesClose = true;
  for (let i = 0; i < text.length; i++) {
    const char = text.charAt(i);
    if (char === "\\") i++;
    else if (char === "[" && classesClose) {
      let end = i + 1;
      while (end < text.length && text[end] !== "]") end += text[end] === "\\" ? 2 : 1;
      classesClose = end < text.length;
      if (!classesClose) continue;
      closers.set(i, end);
      i = end;
    } else if (char === "(" || char === "{") open.push(i);
    else if (char === CLOSERS[text.charAt(open.at(-1) ?? -1)]) closers.set(open.pop() ?? 0, i);
  }
  return closers;
}

/** Splits at the commas that are outside quotes, groups, classes and counts, and not written `\,`. */
export function splitList(text: string): string[] {
  const closers = closersOf(text);
  const unclosedQuotes = new Set<string>();
  const items: string[] = [];
  let start = 0;
  let blank = true;
  for (let i = 0; i < text.length; i++) {
    const char = text.charAt(i);
    if (char === ",") {
      items.push(text.slice(start, i));
      start = i + 1;
    } else if (char === "\\") i++;
    else if (blank && (char === '"' || char === "'") && !unclosedQuotes.has(char)) {
      const end = closingQuote(text, i, /\s*(?:,|$)/y);
      if (end < 0) unclosedQuotes.add(char);
      else i = end;
    } else i = closers.get(i) ?? i;
    blank = char === "," || (blank && char.trim() === "");
  }
  return [...items, text.slice(start)].map((item) => item.trim()).filter((item) => item !== "");
}

/** The first unescaped twin of the quote at `start` that the sticky pattern `next` follows, or -1. */
export function closingQuote(text: string, start: number, next: RegExp): number {
  for (let i = start + 1; i < text.length; i++) {
    if (text[start] === '"' ? text[i] === "\\" : text.startsWith("''", i)) i++;
    else if (text[i] === text[start]) {
      next.lastIndex = i + 1;
      if (next.test(text)) return i;
    }
  }
  return -1;
}

/** Whether bracketed text among patterns is a list, as `[todo, fixme]` is, rather than a regex such as `[0-9]`. */
export function isBracketedList(text: string): boolean {
  // `['"]use client['"]` only looks like a list of quoted items.
  if (/^\[["'`]{2,3}\]/.test(text)) return false;
  const inner = text.slice(1, -1).trim();
  if (inner === "" || /^(["']).+["'],?$/s.test(inner)) return true;
  let depth = 0;
  for (const [token] of inner.matchAll(/\\.|[[\]]/gs)) {
    if (token === "[") depth++;
    else if (token === "]" && --depth < 0) return false;
  }
  const members = inner.replace(/\\u[\da-f]{4}|\\x[\da-f]{2}|\\./gis, "\0").replace(/[^\s,]-[^\s,]/gu, "\0");
  return /[\p{L}\p{N}]{2}|, \S|\{\d|\0[+*]\0/u.test(members);
}
