import type { Memory } from "@mem/core";
import { tokenize } from "@mem/core/text";
import { createLessonIndex } from "../compare/lesson-index.js";
import type { Lesson } from "../compare/relate.js";
import type { Conflict, NearMemory } from "../extraction.js";

const NEAREST_SHOWN = 3;

export const RESOLUTIONS: Conflict["options"] = [
  { id: "keep-existing", label: "Keep existing — discard the candidate" },
  { id: "replace", label: "Replace — update the existing memory with the candidate's insight" },
  { id: "merge", label: "Merge — combine both perspectives into a single memory" },
  { id: "keep-both", label: "Keep both — retain both with disambiguation notes explaining when each applies" },
];

/** Finds a lesson's nearest memories. Archived ones no longer guide anyone, so they can neither repeat nor contradict it. */
export function createNearFinder(memories: readonly Memory[]): (lesson: Lesson) => NearMemory[] {
  const index = createLessonIndex(memories.filter(({ type }) => type !== "archived"));
  return (lesson) =>
    index.nearest(lesson, NEAREST_SHOWN).map(({ lesson: memory, relation, reason }) => {
      const { slug, path, title, description } = memory;
      return withSuggestion({ slug, path, title, description, relation, reason }, lesson);
    });
}

export function withSuggestion({ suggestion, ...near }: NearMemory, lesson: Lesson): NearMemory {
  if (near.relation !== "near-duplicate") return near;
  const termsOf = ({ title, description }: Lesson | NearMemory): Set<string> =>
    new Set(tokenize(`${title} ${description}`));
  const [stored, added] = [termsOf(near), termsOf(lesson)];
  const covered = [...stored].filter((term) => added.has(term)).length / (stored.size || 1);
  // An update loses whatever the candidate does not repeat, and a merge only helps if the two overlap much.
  return {
    ...near,
    suggestion: covered >= 0.8 && added.size > stored.size ? "update" : covered >= 0.35 ? "merge" : "keep-both",
  };
}

export function conflictsAmong(nearest: readonly NearMemory[]): Conflict[] {
  return nearest
    .filter(({ relation }) => relation === "conflict")
    .map((near) => ({ ...near, options: structuredClone(RESOLUTIONS) }));
}
