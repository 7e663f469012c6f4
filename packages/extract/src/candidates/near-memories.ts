import { type Config, MemError, type Memory, maskSecrets, type Storage } from "@mem/core";
import { readText } from "@mem/core/internal";
import { parseTracker } from "@mem/core/internal/formats";
import { tokenize } from "@mem/core/text";
import { createLessonIndex } from "../compare/lesson-index.js";
import type { Lesson } from "../compare/relate.js";
import type { Conflict, NearMemory } from "../extraction.js";
import type { Verdict } from "./schemas.js";

const NEAREST_SHOWN = 3;

export const RESOLUTIONS: Conflict["options"] = [
  { id: "keep-existing", label: "Keep existing — discard the candidate" },
  { id: "replace", label: "Replace — update the existing memory with the candidate's insight" },
  { id: "merge", label: "Merge — combine both perspectives into a single memory" },
  { id: "keep-both", label: "Keep both — retain both with disambiguation notes explaining when each applies" },
];

export type NearFinder = (lesson: Lesson & { verdicts?: readonly Verdict[] }) => NearMemory[];

/** How often each memory has been cited, by slug. `mem refs list` names a tracker that cannot be read. */
export async function readReferences(storage: Storage, config: Config): Promise<Map<string, number>> {
  const references = new Map<string, number>();
  for (const { path } of await storage.list(config.cruxMemories.referenceTracking.trackingDir)) {
    try {
      const tracker = parseTracker((await readText(storage, path)) ?? "", path);
      references.set(tracker.slug, tracker.references);
    } catch (error) {
      if (!MemError.is(error)) throw error;
    }
  }
  return references;
}

/** Finds a lesson's nearest memories. Archived ones no longer guide anyone, so they can neither repeat nor contradict it. */
export function createNearFinder(memories: readonly Memory[], references?: ReadonlyMap<string, number>): NearFinder {
  const active = memories.filter(({ type }) => type !== "archived");
  const index = createLessonIndex(active);
  const usesOf = ({ slug }: Memory): number => references?.get(slug) ?? 0;
  return (lesson) => {
    const found = index.nearest(lesson, NEAREST_SHOWN);
    // Of several memories that say the same, the one in use is the one to keep up.
    const nearest = found.toSorted((a, b) =>
      a.relation === b.relation && /duplicate|conflict/.test(a.relation) ? usesOf(b.lesson) - usesOf(a.lesson) : 0,
    );
    const judged = new Map(nearest.map(({ lesson: memory, relation, reason }) => [memory, { relation, reason }]));
    for (const { slug, relation, reason } of lesson.verdicts ?? []) {
      const memory = active.find((each) => each.slug === slug);
      // A model can neither clear a conflict nor have a lesson dropped unseen.
      if (!memory || /^(?:conflict|duplicate)$/.test(judged.get(memory)?.relation ?? "")) continue;
      const said = relation === "duplicate" ? "near-duplicate" : relation;
      judged.set(memory, { relation: said, reason: `The model says: ${maskSecrets(reason)}` });
    }
    return [...judged].map(([memory, judgement]) => {
      const { slug, path, title, description } = memory;
      const uses = usesOf(memory) > 0 && { references: usesOf(memory) };
      return withSuggestion({ slug, path, title, description, ...judgement, ...uses }, lesson);
    });
  };
}

function withSuggestion(near: NearMemory, lesson: Lesson): NearMemory {
  if (near.relation !== "near-duplicate") return near;
  const termsOf = ({ title, description }: Lesson | NearMemory): Set<string> =>
    new Set(tokenize(`${title} ${description}`));
  const [stored, added] = [termsOf(near), termsOf(lesson)];
  const covered = [...stored].filter((term) => added.has(term)).length / (stored.size || 1);
  // An update loses whatever the candidate does not repeat, and wording that agents cite has proved itself.
  const canUpdate = covered >= 0.8 && added.size > stored.size && !near.references;
  return { ...near, suggestion: canUpdate ? "update" : covered >= 0.35 ? "merge" : "keep-both" };
}

export function conflictsAmong(nearest: readonly NearMemory[]): Conflict[] {
  return nearest
    .filter(({ relation }) => relation === "conflict")
    .map((near) => ({ ...near, options: structuredClone(RESOLUTIONS) }));
}
