export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** One pattern as it is, or several as a group. */
export function anyOf(patterns: readonly string[]): string {
  const distinct = unique(patterns);
  return distinct.length === 1 ? distinct.join("") : `(${distinct.join("|")})`;
}

/** Something that a note says about tool calls: the specs that catch it, and a call that they catch. */
export interface Gate {
  specs: string[];
  example?: string;
  /** A similar command that stays allowed. */
  allowed?: string;
}
