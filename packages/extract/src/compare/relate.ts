import { findConflict } from "./conflicts.js";
import type { Lesson, Relation } from "./lesson.js";
import { type Overlap, overlapOf, SAME_TOPIC, topicEvidence } from "./overlap.js";
import { once, type Profile, profileOf, READ_LENGTH } from "./profile.js";
import { isSameLesson } from "./same-lesson.js";
import { haveOtherLabels } from "./subjects.js";
import { readWords, weightOf } from "./words.js";

export type { Lesson, Relation };

const NEAR_DUPLICATE = 0.46;
const NEAR_DUPLICATE_TITLES = 0.6;
const RELATED = 0.08;
/** Two lessons with no description are related when their titles are at least this similar. */
const RELATED_TITLES = 0.3;

/**
 * Compares two lessons, and says why in a sentence. `duplicate` means the same words; a rewording is at most a
 * `near-duplicate`. Each lesson object is read once, so comparing many pairs is cheap.
 *
 * @example
 * ```ts
 * import { relate } from "@mem/extract";
 *
 * const { relation } = relate(
 *   { type: "core", title: "Always squash commits before merging" },
 *   { type: "core", title: "Never squash commits before merging" },
 * );
 * console.log(relation); // conflict
 * ```
 */
export function relate(existing: Lesson, candidate: Lesson): { relation: Relation; reason: string } {
  const [known, offered] = [profileOf(existing), profileOf(candidate)];
  return judge(known, offered, overlapOf(known, offered));
}

/** Whether two titles share enough keys to contradict each other. The index relies on this. */
export function titlesMeet(sharedKeys: number, keyCount: number, otherKeyCount: number): boolean {
  return sharedKeys >= 2 || (sharedKeys === 1 && Math.min(keyCount, otherKeyCount) <= 4);
}

export function judge(existing: Profile, candidate: Profile, overlap: Overlap): ReturnType<typeof relate> {
  if (isSameLesson(existing, candidate)) return { relation: "duplicate", reason: "They say the same thing." };
  const { similarity, shared, isVouched } = overlap;
  const sharedKeys = existing.titleKeys.filter((key) => candidate.titleKeys.includes(key)).length;
  if (titlesMeet(sharedKeys, existing.titleKeys.length, candidate.titleKeys.length)) {
    const conflict = findConflict(existing, candidate, isVouched);
    if (conflict) return { relation: "conflict", reason: conflict };
  }
  const isTerse = existing.description === "" || candidate.description === "";
  if (similarity >= (isTerse ? NEAR_DUPLICATE_TITLES : NEAR_DUPLICATE) && !nameOtherThings(existing, candidate)) {
    return { relation: "near-duplicate", reason: `They make much the same point about ${list(shared, candidate)}.` };
  }
  const isRelated =
    similarity >= (isTerse ? RELATED_TITLES : NEAR_DUPLICATE) ||
    (similarity >= RELATED && topicEvidence(existing, candidate, shared) >= SAME_TOPIC);
  return isRelated
    ? { relation: "related", reason: `Both are about ${list(shared, candidate)}, but they make different points.` }
    : { relation: "novel", reason: "They have no subject in common." };
}

function nameOtherThings({ claims: [ours] }: Profile, { claims: [theirs] }: Profile): boolean {
  return ours !== undefined && theirs !== undefined && haveOtherLabels(ours, theirs);
}

const wordsOf = once(({ title, detail }) => readWords(`${title.slice(0, READ_LENGTH)} ${detail}`));

/** A few of the shared terms, as the lesson spells them. */
function list(shared: readonly string[], lesson: Profile): string {
  const telling = shared.filter((term) => weightOf(term) === 1);
  const wanted = new Set(telling.length > 0 ? telling : shared);
  const words = new Set<string>();
  for (const { text, terms } of wordsOf(lesson))
    if (terms.filter((term) => wanted.delete(term)).length > 0 && words.add(`"${text}"`).size === 3) break;
  return [...words].join(", ") || "one subject";
}
