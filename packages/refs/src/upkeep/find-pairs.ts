import type { Memory } from "@mem/core";
import { compareText } from "@mem/core/internal";
import { bestPlaces } from "@mem/core/internal/text";
import { tokenize } from "@mem/core/text";
import { fieldOf } from "./memory-fields.js";
import type { MemoryPair, UpkeepPlan } from "./plan.js";

type Lesson = Pick<Memory, "type" | "title" | "description" | "tags">;

/** Compares two memories. `relate` from `@mem/extract` fits. */
export type Relate = (existing: Lesson, candidate: Lesson) => { relation: string; reason: string };

const COMPARE_ALL_UP_TO = 50;
const TERMS_PER_MEMORY = 24;
const REACH_PER_TERM = 16;
const NEIGHBOURS = 6;

export function findPairs(all: readonly Memory[], relate: Relate): Pick<UpkeepPlan, "conflicts" | "nearDuplicates"> {
  const memories = all.filter(({ type }) => type !== "archived").sort((a, b) => compareText(a.title, b.title));
  const conflicts: MemoryPair[] = [];
  const nearDuplicates: MemoryPair[] = [];
  const compared = new Set<number>();
  const neighboursOf = memories.length <= COMPARE_ALL_UP_TO ? () => [...memories.keys()] : indexNeighbours(memories);
  for (const [place, memory] of memories.entries()) {
    for (const otherPlace of neighboursOf(place)) {
      const other = memories[otherPlace] as Memory;
      const key = Math.min(place, otherPlace) * memories.length + Math.max(place, otherPlace);
      if (other === memory || compared.has(key) || !seenTogether(memory, other)) continue;
      compared.add(key);
      if (coexists(memory, other) || coexists(other, memory)) continue;
      const [older, newer] = [memory, other].sort(byAge) as [Memory, Memory];
      const { relation, reason } = relate(older, newer);
      const pair: MemoryPair = { slugs: [older.slug, newer.slug], reason };
      if (relation === "conflict") conflicts.push(pair);
      else if (relation === "duplicate" || relation === "near-duplicate") nearDuplicates.push(pair);
    }
  }
  return { conflicts, nearDuplicates };
}

/**
 * Finds the memories that share the most rare terms with one, in bounded time for each.
 * Under a common term it looks only at those next to it by title, where a copy would be.
 */
function indexNeighbours(memories: readonly Memory[]): (place: number) => number[] {
  const holdersOf = new Map<string, number[]>();
  const entries = memories.map(({ title, description, tags }, place) =>
    [...new Set(tokenize([title, description, ...tags].join("\n")))].map((term) => {
      const holders = holdersOf.get(term) ?? [];
      holdersOf.set(term, holders);
      return { holders, at: holders.push(place) - 1 };
    }),
  );

  const scores = new Float64Array(memories.length);
  return (place) => {
    const shared = (entries[place] ?? []).filter(({ holders }) => holders.length > 1);
    const rarest = shared.sort((a, b) => a.holders.length - b.holders.length).slice(0, TERMS_PER_MEMORY);
    const met: number[] = [];
    for (const { holders, at } of rarest) {
      const rarity = Math.log(1 + memories.length / holders.length);
      const start = Math.max(0, Math.min(at - REACH_PER_TERM, holders.length - 2 * REACH_PER_TERM - 1));
      for (const other of holders.slice(start, start + 2 * REACH_PER_TERM + 1)) {
        const score = scores[other] as number;
        if (score === 0 && other !== place) met.push(other);
        scores[other] = score + rarity;
      }
    }
    const nearest = bestPlaces(met, scores, NEIGHBOURS);
    for (const other of met) scores[other] = 0;
    scores[place] = 0;
    return nearest;
  };
}

/** Whether one agent can see both memories. Two that belong to different agents cannot conflict. */
function seenTogether(a: Memory, b: Memory): boolean {
  return a.scope === b.scope || a.scope === "base" || b.scope === "base";
}

/** Whether the user has already chosen to keep both. */
function coexists(memory: Memory, { slug }: Memory): boolean {
  return String(fieldOf(memory, "coexists_with") ?? "")
    .split(",")
    .some((named) => named.trim() === slug);
}

function byAge(a: Memory, b: Memory): number {
  return compareText(a.created ?? "", b.created ?? "") || compareText(a.slug, b.slug);
}
