import { foldKey, MemError } from "@mem/core/internal";
import {
  editYamlMap,
  parseTracker,
  parseYamlMap,
  quoteYaml,
  RawYaml,
  type Referrer,
  type Tracker,
  yamlLine,
  yamlWord,
} from "@mem/core/internal/formats";
import { sourceKey } from "./referrers.js";

// The original tool's own words, so that both tools write the same file.
const HEADER = "# Managed by crux-skill-memory-reference-tracker — do not edit manually";
const LIST_KEY = "recent_references";
const ITEM_START = /^([ \t]*)-[ \t]+(?=\S)/;

/** The text of a new tracker. */
export function formatTracker({ slug, references, lastReferenced, strength, recentReferences }: Tracker): string {
  const items = recentReferences.map((referrer) => asItem(referrerLines(referrer), "  - "));
  const lines = [
    HEADER,
    `slug: ${/^\d[\da-z]*-[a-z][\da-z-]*$/.test(slug) && !/^\d+e-/.test(slug) ? slug : yamlWord(slug)}`,
    `references: ${references}`,
    `last_referenced: ${lastReferenced}`,
    `strength: ${strength}`,
    `${LIST_KEY}:${items.length === 0 ? " []" : ""}`,
    ...items.flat(),
  ];
  return `${lines.join("\n")}\n`;
}

/** Changes the text of `old` to say what `next` says. Comments, unknown keys and unchanged lines stay as they are. */
export function editTracker(text: string, old: Tracker, next: Tracker): string {
  const changes = {
    ...(next.references !== old.references && { references: next.references }),
    ...(next.lastReferenced !== old.lastReferenced &&
      next.lastReferenced && { last_referenced: new RawYaml(next.lastReferenced) }),
    ...(next.strength !== old.strength && { strength: next.strength }),
  };
  const edited = editYamlMap(text, changes, { file: old.path });
  if (sameReferrers(old, next)) return edited;
  try {
    const inPlace = editList(edited, old, next, true);
    if (sameReferrers(parseTracker(inPlace, old.path), next)) return inPlace;
  } catch (error) {
    if (!MemError.is(error)) throw error;
  }
  // The list is in a style that cannot be edited line by line, such as `[{ … }]`.
  const rewritten = editList(edited, old, next, false);
  parseTracker(rewritten, old.path);
  return rewritten;
}

function editList(text: string, old: Tracker, next: Tracker, keepLines: boolean): string {
  const lines = text.replace(/\n$/, "").split("\n");
  const { entries, data } = parseYamlMap(text, { file: old.path });
  const entry = entries.get(foldKey(LIST_KEY));
  const { key = LIST_KEY, firstLine = lines.length, lastLine = firstLine } = entry ?? {};
  const blocks = keepLines ? splitItems(lines.slice(firstLine + 1, lastLine + 1)) : [];
  const bullet = blocks[0]?.map((line) => ITEM_START.exec(line)?.[0]).find(Boolean) ?? "  - ";
  const places = new Map(old.recentReferences.map((referrer, i) => [sourceKey(referrer), i] as const).reverse());

  const items = next.recentReferences.map((referrer) => {
    const place = places.get(sourceKey(referrer)) ?? -1;
    const [before, block] = [old.recentReferences[place], blocks[place]];
    if (before && block) return editItem(block, before, referrer, old.path);
    const unknown = Object.entries((before && (data[key] as object[])[place]) ?? {})
      .filter(([name]) => ![foldKey(referrer.kind), "count", "last", "context"].includes(foldKey(name)))
      .map(([name, value]) => yamlLine(name, value));
    return asItem([...referrerLines(referrer), ...unknown], bullet);
  });
  const heading = blocks.length > 0 && items.length > 0 ? lines[firstLine] : `${key}:${items.length > 0 ? "" : " []"}`;
  return `${[...lines.slice(0, firstLine), heading, ...items.flat(), ...lines.slice(lastLine + 1)].join("\n")}\n`;
}

/** The lines of each item of a block list. A comment goes with the item below it. */
function splitItems(lines: readonly string[]): string[][] {
  const blocks: string[][] = [];
  let indent: string | undefined;
  let pending: string[] = [];
  for (const line of lines) {
    pending.push(line);
    if (/^\s*(?:#|$)/.test(line)) continue;
    const start = ITEM_START.exec(line)?.[1];
    indent ??= start;
    if (start !== undefined && start === indent) blocks.push([]);
    for (const kept of pending) blocks.at(-1)?.push(kept);
    pending = [];
  }
  for (const kept of pending) blocks.at(-1)?.push(kept);
  return blocks;
}

function editItem(block: string[], before: Referrer, after: Referrer, file: string): string[] {
  const changes = {
    ...(after.count !== before.count && { count: after.count }),
    ...(after.last !== before.last && { last: new RawYaml(after.last) }),
    ...(after.context !== before.context && { context: after.context }),
  };
  if (Object.keys(changes).length === 0) return block;
  const first = block.findIndex((line) => ITEM_START.test(line));
  const bullet = ITEM_START.exec(block[first] ?? "")?.[0] ?? "";
  const margin = bullet.replace("-", " ");
  const inner = block
    .slice(first)
    .map((line, i) => (i === 0 || line.startsWith(margin) ? line.slice(margin.length) : line));
  const edited = editYamlMap(`${inner.join("\n")}\n`, changes, { file });
  return [...block.slice(0, first), ...asItem(edited.slice(0, -1).split("\n"), bullet)];
}

function referrerLines({ kind, id, count, last, context }: Referrer): string[] {
  return [
    yamlLine(kind, id),
    `count: ${count}`,
    `last: ${last}`,
    ...(context ? [`context: ${quoteYaml(context)}`] : []),
  ];
}

function asItem(lines: readonly string[], bullet: string): string[] {
  const margin = bullet.replace("-", " ");
  return lines.map((line, i) => (line === "" ? line : (i === 0 ? bullet : margin) + line));
}

function sameReferrers(a: Tracker, b: Tracker): boolean {
  const spell = ({ recentReferences }: Tracker): string =>
    JSON.stringify(recentReferences.map((item) => [sourceKey(item), item.count, item.last, item.context]));
  return spell(a) === spell(b);
}
