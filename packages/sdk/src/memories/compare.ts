import type { Memory } from "@mem/core";
import { type Lesson, relate, type Settlement } from "@mem/extract";
import { createLessonIndex } from "@mem/extract/internal";
import { chosenTools, rivalsOf } from "@mem/triggers/internal/joined";
import type { Memories } from "../workspace.js";
import { findMemory } from "./entry.js";

const NEAREST_TWINS = 10;

const toolsOf = ({ title, description = "" }: Lesson): string[] => chosenTools(title, description);
const mentions = ({ title, description }: Lesson, tool: string): boolean =>
  new RegExp(`\\b${tool}\\b`, "i").test(`${title} ${description}`);

/** The memories that choose another tool for the same job. "Use pnpm" and "We moved to bun" have no word in common. */
export function rivalChoices(lesson: Lesson, memories: readonly Memory[]): { slug: string; reason: string }[] {
  const ours = toolsOf(lesson);
  const rivals = ours.flatMap(rivalsOf).filter((tool) => !ours.includes(tool));
  return memories.flatMap((memory) => {
    const theirs = memory.type !== "archived" && rivals.some((tool) => mentions(memory, tool)) ? toolsOf(memory) : [];
    const rival = theirs.find((tool) => rivals.includes(tool));
    if (rival === undefined || theirs.some((tool) => ours.includes(tool))) return [];
    const own = ours.find((tool) => rivalsOf(tool).includes(rival));
    return { slug: memory.slug, reason: `They choose different tools for one job: ${rival} and ${own}.` };
  });
}

/**
 * Names each settlement's memory by its slug. Replacing a memory also replaces the other copies of its lesson, such as
 * the trigger file that enforces it, or the old rule would live on in them.
 */
export async function withTwins(
  { store }: Memories,
  lesson: Lesson,
  given: readonly Settlement[],
): Promise<Settlement[]> {
  const settlements: Settlement[] = [];
  const twins: Memory[] = [];
  for (const settlement of given) {
    const named = settlement.memory === undefined ? undefined : await findMemory(store, settlement.memory);
    settlements.push({ ...settlement, memory: named?.slug });
    if (named && (settlement.action === "replace" || settlement.action === "update")) {
      twins.push(...outdatedWith(named, lesson, (await store.list()).memories));
    }
  }
  const unnamed = [...new Set(twins)].filter(({ slug }) => !settlements.some(({ memory }) => memory === slug));
  return [...settlements, ...unnamed.map(({ slug }): Settlement => ({ action: "replace", memory: slug }))];
}

function outdatedWith(replaced: Memory, lesson: Lesson, all: readonly Memory[]): Memory[] {
  const others = all.filter(
    ({ slug, type, scope }) => slug !== replaced.slug && type !== "archived" && scope === replaced.scope,
  );
  const rivals = new Set(rivalChoices(lesson, others).map(({ slug }) => slug));
  const contradicts = (memory: Memory): boolean =>
    rivals.has(memory.slug) || relate(memory, lesson).relation === "conflict";
  const copies = createLessonIndex(others)
    .nearest(replaced, NEAREST_TWINS)
    .filter(
      ({ lesson: other, relation }) =>
        relation === "duplicate" || (relation === "near-duplicate" && contradicts(other)),
    );
  const sameChoice = toolsOf(replaced).flatMap((tool) =>
    others.filter((other) => mentions(other, tool) && toolsOf(other).includes(tool) && contradicts(other)),
  );
  return [...copies.map(({ lesson: other }) => other), ...sameChoice];
}
