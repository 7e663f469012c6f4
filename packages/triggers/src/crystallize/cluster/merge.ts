import { isRecord, parseBoolean } from "@mem/core/internal";
import { unique } from "../derive/patterns.js";
import { keywordsOf } from "../manifest/alternatives.js";
import { type ManifestMemory, sourcesOf } from "../manifest/manifest.js";
import { gatesTools } from "./find-clusters.js";

/** One memory that fires whenever one of its parts did. Fields that are no trigger come from the first part. */
export function mergeMemories(parts: readonly [ManifestMemory, ...ManifestMemory[]]): ManifestMemory {
  const { source, source_hash, ...first } = parts[0];
  return {
    ...first,
    ...mergeTriggers(parts),
    merged_sources: unique(parts.flatMap(sourcesOf).map((each) => `${each.hash} ${each.source}`)),
    body: parts.map((part) => (part.merged_sources ? part.body.trim() : sectionOf(part))).join("\n\n"),
  };
}

/** Brings the section and the hash of one part up to date, and adds its new triggers. */
export function refreshPart(merged: ManifestMemory, part: ManifestMemory): ManifestMemory {
  const lines = markFences(merged.body);
  const start = lines.findIndex(({ text, fenced }) => !fenced && text === `## ${part.name}`);
  const from = start < 0 ? lines.length : start;
  const next = lines.findIndex(({ text, fenced }, i) => i > from && !fenced && text.startsWith("## "));
  const textOf = (some: typeof lines): string =>
    some
      .map(({ text }) => text)
      .join("\n")
      .trim();
  const sections = [textOf(lines.slice(0, from)), sectionOf(part), next < 0 ? "" : textOf(lines.slice(next))];
  return {
    ...merged,
    ...mergeTriggers([merged, part]),
    merged_sources: sourcesOf(merged).map(
      ({ source, hash }) => `${source === part.source ? part.source_hash : hash} ${source}`,
    ),
    body: sections.filter((section) => section !== "").join("\n\n"),
  };
}

function mergeTriggers(parts: readonly ManifestMemory[]): Partial<ManifestMemory> {
  // Take triggers only from parts that list the event. Otherwise merging would switch on one that never fired.
  const preferring = (active: ManifestMemory[]): readonly ManifestMemory[] => (active.length > 0 ? active : parts);
  const prompted = preferring(parts.filter(({ events }) => events.includes("UserPromptSubmit")));
  const gated = preferring(parts.filter(gatesTools));
  // A content list narrows every spec, so it survives only if every part has one, and a veto only if all share it.
  const contents = gated.map((part) => part.trigger_pretool_content ?? []);
  const narrowed = contents.every((list) => list.length > 0);
  const vetoes = gated.map((part) => part.trigger_pretool_content_not ?? []);
  const conditions = unique(
    parts.flatMap(({ when }) => [when].flat().filter(isRecord)).map((each) => JSON.stringify(each)),
  );
  return {
    ...(conditions.length > 0 && { when: conditions.map((each) => JSON.parse(each)) }),
    events: unique(parts.flatMap(({ events }) => events)),
    trigger_prompt: mergePrompts(unique(prompted.flatMap(({ trigger_prompt }) => trigger_prompt || []))),
    trigger_pretool: unique(gated.flatMap((part) => part.trigger_pretool ?? [])),
    trigger_pretool_content: narrowed ? unique(contents.flat()) : [],
    trigger_pretool_content_not: narrowed
      ? vetoes[0]?.filter((veto) => vetoes.every((list) => list.includes(veto)))
      : [],
    trigger_session: parts.some(({ trigger_session }) => parseBoolean(trigger_session)),
    inject: parts.some(({ inject }) => inject === "full") ? "full" : "summary",
    examples_fire: unique(parts.flatMap((part) => part.examples_fire ?? [])),
    examples_silent: unique(parts.flatMap((part) => part.examples_silent ?? [])),
  };
}

function mergePrompts(patterns: readonly string[]): string | undefined {
  const keywords = unique(patterns.flatMap((pattern) => keywordsOf(pattern) ?? []));
  const others = patterns.filter((pattern) => keywordsOf(pattern) === undefined);
  return [...(keywords.length > 0 ? [`\\b(${keywords.join("|")})\\b`] : []), ...others].join("|") || undefined;
}

/** The part's own headings move down, so that a second-level heading always starts a part. */
function sectionOf({ name, description, body }: ManifestMemory): string {
  const lines = markFences(body.trim()).map(({ text, fenced }) => (fenced ? text : text.replace(/^#{1,2} /, "### ")));
  const lead = body.includes(description) ? "" : `${description}\n\n`;
  return `## ${name}\n\n${lead}${lines.join("\n")}`;
}

function markFences(body: string): { text: string; fenced: boolean }[] {
  let fenced = false;
  return body.split("\n").map((text) => {
    if (/^ {0,3}(?:```|~~~)/.test(text)) fenced = !fenced;
    return { text, fenced };
  });
}
