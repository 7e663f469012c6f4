import { tokenize } from "@mem/core/text";
import type { Weighed } from "./weigh.js";

/** A passage lighter than this can support a lesson but cannot found one. */
const FOUNDING_WEIGHT = 2;
/** Every passage is compared with at most this many groups, which keeps the time linear. */
const MOST_GROUPS = 200;
const SAME_THOUGHT = 0.3;
const SAME_THOUGHT_UNDER_ONE_TOPIC = 0.1;

/** The passages that state one lesson, the weightiest first. */
export type Group = [Weighed, ...Weighed[]];
export type Rarity = (term: string) => number;

/** Groups restatements by the cosine of their terms, where terms that are rare in the item count most. */
export function mergeRestatements(passages: readonly Weighed[]): { groups: Group[]; rarity: Rarity } {
  const entries = passages.map((weighed) => ({ weighed, terms: [...new Set(tokenize(weighed.text))] }));
  const counts = new Map<string, number>();
  for (const { terms } of entries) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  // The constant keeps shared terms from counting for nothing in an item of a few lines.
  const rarity: Rarity = (term) => Math.log((entries.length + 50) / (counts.get(term) ?? 1));

  const groups: { members: Group; length: number }[] = [];
  const groupsByTerm = new Map<string, typeof groups>();
  for (const { weighed, terms } of entries.sort((a, b) => b.weighed.weight - a.weighed.weight)) {
    const length = terms.reduce((sum, term) => sum + rarity(term), 0);
    const shared = new Map<(typeof groups)[number], number>();
    for (const term of terms) {
      const points = rarity(term);
      for (const group of groupsByTerm.get(term) ?? []) shared.set(group, (shared.get(group) ?? 0) + points);
    }
    let best: { members: Group; margin: number } | undefined;
    for (const [group, points] of shared) {
      const needed = sharesTopic(weighed, group.members[0]) ? SAME_THOUGHT_UNDER_ONE_TOPIC : SAME_THOUGHT;
      const margin = points / Math.sqrt(length * group.length) - needed;
      if (margin > (best?.margin ?? 0)) best = { members: group.members, margin };
    }
    if (best) best.members.push(weighed);
    else if (weighed.weight >= FOUNDING_WEIGHT && groups.length < MOST_GROUPS) {
      const group = { members: [weighed] as Group, length };
      groups.push(group);
      for (const term of terms) groupsByTerm.set(term, [...(groupsByTerm.get(term) ?? []), group]);
    }
  }
  return { groups: groups.map(({ members }) => members), rarity };
}

function sharesTopic({ passage: a }: Weighed, { passage: b }: Weighed): boolean {
  if (a.source !== b.source) return false;
  // Headlines mark separate thoughts, even under one heading.
  return (
    (a.topic !== "" && a.topic === b.topic && !a.lead && !b.lead) ||
    (a.form === "measurement" && b.form === "measurement")
  );
}
