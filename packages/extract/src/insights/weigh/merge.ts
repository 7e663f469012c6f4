import { setCosine } from "@mem/core/internal/text";
import { tokenize } from "@mem/core/text";
import type { Evidence } from "../../work-file.js";
import { codeSpans } from "../english/mask.js";
import type { Passage } from "../read/passage.js";
import type { Weighed } from "./weigh.js";

/** A passage lighter than this can support a lesson but cannot found or attract one. */
const FOUNDING_WEIGHT = 1.5;
/** Every passage is compared with at most this many others, which keeps the time linear. */
const MOST_ANCHORS = 400;
const ANCHORS_IN_A_GROUP = 3;
/** The likeness of two titles plus that of their evidence. */
const SAME_LESSON = 0.7;

/** The passages that state one lesson, the weightiest first. */
export type Group = [Weighed, ...Weighed[]];

interface Anchor {
  weighed: Weighed;
  group: Group;
  length: number;
}

/** Groups restatements by the cosine of their terms, where terms that are rare in the item count most. */
export function mergeRestatements(passages: readonly Weighed[]): Group[] {
  const entries = passages.map((weighed) => ({ weighed, terms: termsOf(weighed) }));
  const counts = new Map<string, number>();
  for (const { terms } of entries) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  // The constant keeps shared terms from counting for nothing in an item of a few lines.
  const rarity = (term: string): number => Math.log((entries.length + 50) / (counts.get(term) ?? 1));

  const groups: Group[] = [];
  const anchorsByTerm = new Map<string, Anchor[]>();
  let anchors = 0;
  for (const { weighed, terms } of entries.sort((a, b) => b.weighed.weight - a.weighed.weight)) {
    const length = terms.reduce((sum, term) => sum + rarity(term), 0);
    const shared = new Map<Anchor, number>();
    for (const term of terms) {
      const points = rarity(term);
      for (const anchor of anchorsByTerm.get(term) ?? []) shared.set(anchor, (shared.get(anchor) ?? 0) + points);
    }
    let best: { group: Group; margin: number } | undefined;
    for (const [anchor, points] of shared) {
      const margin = points / Math.sqrt(length * anchor.length) - likenessNeeded(weighed, anchor.weighed);
      if (margin > (best?.margin ?? 0)) best = { group: anchor.group, margin };
    }
    best?.group.push(weighed);
    const group = best?.group ?? [weighed];
    if (weighed.weight < FOUNDING_WEIGHT || anchors >= MOST_ANCHORS || group.length > ANCHORS_IN_A_GROUP) continue;
    if (!best) groups.push(group);
    anchors++;
    const anchor = { weighed, group, length };
    for (const term of terms) anchorsByTerm.set(term, [...(anchorsByTerm.get(term) ?? []), anchor]);
  }
  return groups;
}

/** Two groups can stay apart on their long passages and still come out as the same lesson. The first is kept. */
export function withoutRepeats<T extends { title: string; evidence: readonly Evidence[] }>(lessons: readonly T[]): T[] {
  const kept: { lesson: T; subject: string | undefined; title: Set<string>; quotes: Set<string> }[] = [];
  for (const lesson of lessons) {
    const subject = /^`[^`]+`/.exec(lesson.title)?.[0];
    const title = new Set(tokenize(lesson.title));
    const quotes = new Set(tokenize(lesson.evidence.map(({ quote }) => quote).join(" ")));
    const [best] = lesson.evidence;
    const repeats = kept.some((other) => {
      const titles = Math.max(setCosine(title, other.title), subject && subject === other.subject ? 0.5 : 0);
      const [cited] = other.lesson.evidence;
      const sameFile = best?.file === cited?.file;
      // Two lessons on one line share their quote. Within one file, the merge has already seen both side by side.
      if (sameFile && best?.from === cited?.from) return titles >= SAME_LESSON;
      return titles + setCosine(quotes, other.quotes) >= SAME_LESSON + (sameFile ? 0.3 : 0);
    });
    if (!repeats) kept.push({ lesson, subject, title, quotes });
  }
  return kept.map(({ lesson }) => lesson);
}

/** A shared piece of code counts once more, as a whole. Paths are left out: many lessons touch the same file. */
function termsOf({ text }: Weighed): string[] {
  const pathless = text.replace(/`[^`\s]*\/[^`\s]*\.\w+`/g, "");
  return [...new Set([...tokenize(pathless), ...codeSpans(pathless).map((code) => `\`${code}`)])];
}

/** Entries that an author set side by side, as lessons or under their own headlines, are meant to differ. */
function areSiblings(a: Passage, b: Passage): boolean {
  if (a.source !== b.source || a.sectionName !== b.sectionName || a.form === "measurement") return false;
  return (a.declared === true && b.declared === true) || (a.lead !== "" && b.lead !== "" && a.lead !== b.lead);
}

/** Authors repeat themselves across files and under one heading, and seldom elsewhere in a file. */
function likenessNeeded({ passage: a }: Weighed, { passage: b }: Weighed): number {
  if (a.source !== b.source) return 0.3;
  if (areSiblings(a, b)) return 0.6;
  const sharesTopic =
    a.topic !== "" && a.topic === b.topic && [a, b].every(({ lead, topic }) => !lead || lead === topic);
  return sharesTopic || (a.form === "measurement" && b.form === "measurement") ? 0.1 : 0.35;
}
