import { uncounted } from "../union-merge.js";

const MARKS = "# latest references, for merges:";
const MOST_MARKS = 24;
const FIELD = /^([ \t]*)(- +)?([\w-]+):(?: +(.*?))? *$/;
const DAY = /^\d{4}-\d\d-\d\d$/;

/** A tracker's text, apart from the comment that gives each of its latest references a random mark. */
export interface MarkedTracker {
  text: string;
  marks: string[];
}

/** Lines by their keys. */
type Fields = Map<string, { line: string; value: string }>;

export function withMarks({ text, marks }: MarkedTracker): string {
  return marks.length === 0 ? text : `${text.trimEnd()}\n${MARKS} ${marks.slice(-MOST_MARKS).join(" ")}\n`;
}

/** Makes one tracker of a file in which git's union merge kept the lines of several branches. Any other text stays. */
export function settleTracker(source: string): MarkedTracker {
  const all = source.split("\n");
  const sides = all.filter((line) => line.startsWith(MARKS)).map((line) => line.slice(MARKS.length).trim().split(" "));
  const lines = all.filter((line) => !line.startsWith(MARKS));
  const settled = sides.length > 1 || looksMerged(lines) ? settle(lines, uncounted(sides, MOST_MARKS)) : undefined;
  return { text: settled ?? lines.join("\n"), marks: [...new Set(sides.flat())] };
}

/**
 * Detects a union merge in a tracker without our marks: two values in a row, or two sources that share the lines below.
 */
function looksMerged(lines: readonly string[]): boolean {
  const starts = lines.map(
    (line) => /^(?:last_referenced:|references:|strength:| +(?:- \w+:|count:|last:))/.exec(line)?.[0],
  );
  const hasHeader = lines[0]?.startsWith("# Managed by") === true;
  const repeats = (key: string): boolean => starts.indexOf(key) !== starts.lastIndexOf(key);
  const twice = starts.some((start, i) => start !== undefined && start === starts[i + 1]);
  return hasHeader && (twice || repeats("references:") || repeats("last_referenced:"));
}

/** `undefined` for text that no merge of trackers gives, such as conflict markers. */
function settle(lines: readonly string[], moreReferences: number): string | undefined {
  const top: Fields = new Map();
  const items: Fields[] = [];
  const comments = new Set<string>();
  let list: string | undefined;
  for (const line of lines.filter((each) => each.trim() !== "")) {
    const [field, indent, bullet, key = "", value = ""] = FIELD.exec(line.length > 2000 ? "" : line) ?? [];
    if (/^\s*#/.test(line)) comments.add(line.trim());
    else if (field === undefined) return undefined;
    else if (!indent && !bullet) {
      if (key === "recent_references") list = key;
      else if (value === "") return undefined;
      else keepGreater(top, key, line, value);
    } else {
      if (bullet) items.push(new Map());
      const item = items.at(-1);
      if (!list || !item) return undefined;
      keepGreater(item, key, `${bullet ? "  - " : "    "}${key}: ${value}`, value);
    }
  }
  const counted = Number(top.get("references")?.value);
  if (!Number.isInteger(counted)) return undefined;

  const sources = joinSources(items, top.get("last_referenced")?.value ?? "");
  const listed = sources.reduce((sum, item) => sum + Number(item.get("count")?.value), 0);
  const references = moreReferences > 0 ? counted + moreReferences : Math.max(counted, listed);
  top.set("references", { line: `references: ${references}`, value: "" });
  const linesOf = (fields: Fields): string[] => [...fields.values()].map(({ line }) => line);
  const heading = `recent_references:${sources.length === 0 ? " []" : ""}`;
  return `${[...comments, ...linesOf(top), heading, ...sources.flatMap(linesOf)].join("\n")}\n`;
}

/**
 * Gives each merged source its own fields again. Git writes the lines that two have in common once, below the second.
 */
function joinSources(items: readonly Fields[], lastDay: string): Fields[] {
  const usual = { count: "1", last: lastDay };
  for (let i = items.length - 1; i >= 0; i--) {
    for (const key of ["count", "last"] as const) {
      const value = items[i + 1]?.get(key)?.value ?? usual[key];
      if (!items[i]?.has(key)) items[i]?.set(key, { line: `    ${key}: ${value}`, value });
    }
  }
  const sources = new Map<string, Fields>();
  for (const item of items) {
    const name = [...item.values()][0]?.line ?? "";
    const source = sources.get(name) ?? item;
    for (const [key, { line, value }] of item) keepGreater(source, key, line, value);
    sources.set(name, source);
  }
  return [...sources.values()].sort((a, b) => Number(b.get("count")?.value) - Number(a.get("count")?.value));
}

/** The higher count or the later day. Of other values, the first. */
function keepGreater(fields: Fields, key: string, line: string, value: string): void {
  const kept = fields.get(key)?.value;
  if (kept === undefined || (DAY.test(value) ? value > kept : Number(value) > Number(kept)))
    fields.set(key, { line, value });
}
