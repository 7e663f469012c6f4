import type { Lesson, Relation } from "./lesson.js";
import { overlapOf } from "./overlap.js";
import { Profile, profileOf } from "./profile.js";
import { judge, titlesMeet } from "./relate.js";
import { canonicalText } from "./words.js";

interface Neighbour<T> {
  lesson: T;
  relation: Relation;
  reason: string;
  /** From 0 to 1. */
  similarity: number;
}

export interface LessonIndex<T> {
  /**
   * Every duplicate and conflict, then the nearest others up to `limit`, even those judged novel.
   * A lesson that shares no term with the candidate is not near it.
   */
  nearest(candidate: Lesson, limit: number): Neighbour<T>[];
}

/** How many more than `limit` are judged, since the index ranks by a rougher measure than `judge`. */
const SHORTLIST = 20;
const ORDER: readonly Relation[] = ["duplicate", "conflict", "near-duplicate", "related", "novel"];

export function createLessonIndex<T extends Lesson>(lessons: readonly T[]): LessonIndex<T> {
  const byTerm = new Map<string, number[]>();
  const byTitleKey = new Map<string, number[]>();
  const byTitle = new Map<string, number[]>();
  const lengths = new Float32Array(lessons.length);
  const keyCounts = new Uint16Array(lessons.length);
  for (const [at, lesson] of lessons.entries()) {
    // Bypass the profile cache: most lessons are never compared in full, so keeping their profiles wastes memory.
    const { terms, titleKeys, length } = new Profile(lesson);
    for (const term of terms.keys()) post(byTerm, term, at);
    for (const key of titleKeys) post(byTitleKey, key, at);
    post(byTitle, canonicalText(lesson.title), at);
    lengths[at] = length;
    keyCounts[at] = titleKeys.length;
  }

  function meetingTitles({ titleKeys }: Profile): number[] {
    const counts = new Map<number, number>();
    for (const key of titleKeys) for (const at of byTitleKey.get(key) ?? []) counts.set(at, (counts.get(at) ?? 0) + 1);
    return [...counts].flatMap(([at, count]) => (titlesMeet(count, titleKeys.length, keyCounts[at] ?? 0) ? [at] : []));
  }

  function mostAlike({ terms }: Profile, count: number): number[] {
    const scores = new Float32Array(lessons.length);
    for (const [term, weight] of terms) {
      const holders = byTerm.get(term) ?? [];
      const gain = weight * Math.log(1 + lessons.length / holders.length);
      for (const at of holders) scores[at] = (scores[at] ?? 0) + gain / (lengths[at] ?? 1);
    }
    const near = [...scores.keys()].filter((at) => scores[at]);
    return near.sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0)).slice(0, count);
  }

  return {
    nearest(candidate, limit) {
      const offered = profileOf(candidate);
      const shortlist = new Set([
        ...(byTitle.get(offered.canonical.title) ?? []),
        ...meetingTitles(offered),
        ...mostAlike(offered, limit + SHORTLIST),
      ]);
      const neighbours = [...shortlist]
        .sort((a, b) => a - b)
        .map((at): Neighbour<T> => {
          const lesson = lessons[at] as T;
          const known = profileOf(lesson);
          const overlap = overlapOf(known, offered);
          return { lesson, ...judge(known, offered, overlap), similarity: overlap.similarity };
        })
        .sort((a, b) => ORDER.indexOf(a.relation) - ORDER.indexOf(b.relation) || b.similarity - a.similarity);
      return neighbours.filter(({ relation }, at) => at < limit || relation === "duplicate" || relation === "conflict");
    },
  };
}

function post(postings: Map<string, number[]>, key: string, at: number): void {
  const holders = postings.get(key);
  if (holders) holders.push(at);
  else postings.set(key, [at]);
}
