import { MemError, type Memory } from "@mem/core";
import { type Lesson, relate, type Settlement } from "@mem/extract";
import { createLessonIndex } from "@mem/extract/internal";
import { rivalsOf } from "@mem/triggers/internal/joined";
import type { Memories } from "../workspace.js";
import { chosenTools, mentions, toolOrderedBy } from "./choices.js";
import { findMemory } from "./entry.js";

const NEAREST_TWINS = 10;
const MOST_OFFERED = 3;
const FORMER = /\b(?:from|instead of|replaces?|no longer uses?|dropped|not) `?([\p{L}\p{N}]+)/iu;

/** The memories that choose another tool for the same job. "Use pnpm" and "We moved to bun" have no word in common. */
export function rivalChoices(lesson: Lesson, memories: readonly Memory[]): { slug: string; reason: string }[] {
  const ours = chosenTools(lesson);
  return ours.flatMap((own) =>
    memories.flatMap((memory) => {
      if (memory.type === "archived") return [];
      const theirs = chosenTools(memory);
      const rival = theirs.find((tool) => rivalsOf(own).includes(tool)) ?? toolOrderedBy(memory, own);
      if (rival === undefined || [rival, ...theirs].some((tool) => ours.includes(tool))) return [];
      return { slug: memory.slug, reason: `They choose different tools for one job: ${rival} and ${own}.` };
    }),
  );
}

/**
 * Names each settlement's memory by its slug. Replacing a memory also replaces the other copies of its lesson, such as
 * the trigger file that enforces it, or the old rule would live on in them.
 */
export async function withTwins(
  { store }: Memories,
  lesson: Lesson & { scope?: string },
  given: readonly Settlement[],
): Promise<Settlement[]> {
  const settlements: Settlement[] = [];
  const twins: Memory[] = [];
  for (const settlement of given) {
    const replaces = settlement.action === "replace" || settlement.action === "update";
    const all = replaces ? (await store.list()).memories : [];
    const unnamed = (): Memory | undefined => (replaces ? formerOf(lesson, all) : undefined);
    const named = settlement.memory === undefined ? unnamed() : await findMemory(store, settlement.memory);
    settlements.push({ ...settlement, memory: named?.slug });
    if (named && replaces) twins.push(...outdatedWith(named, lesson, all));
  }
  const unnamed = [...new Set(twins)].filter(({ slug }) => !settlements.some(({ memory }) => memory === slug));
  return [...settlements, ...unnamed.map(({ slug }): Settlement => ({ action: "replace", memory: slug }))];
}

/** Where the comparison finds nothing to replace, "We moved from Jest to Vitest" means the one memory on Jest. */
function formerOf(lesson: Lesson & { scope?: string }, all: readonly Memory[]): Memory | undefined {
  const active = all.filter(({ type, scope }) => type !== "archived" && scope === (lesson.scope ?? "base"));
  const nearest = createLessonIndex(all.filter(({ type }) => type !== "archived")).nearest(lesson, NEAREST_TWINS);
  const isClose = nearest.some(({ relation }) => relation !== "related" && relation !== "novel");
  if (isClose || rivalChoices(lesson, active).length > 0) return undefined;
  const former = FORMER.exec(lesson.title)?.[1];
  const named = former === undefined ? [] : active.filter(({ title }) => mentions(title, former));
  if (named.length === 1) return named[0];
  const offered = (named.length > 0 ? named : nearest.map((near) => near.lesson)).slice(0, MOST_OFFERED);
  const hint = offered.length > 0 ? `, such as ${offered.map(({ slug }) => slug).join(" or ")}` : "";
  throw new MemError(
    "invalid_input",
    `"replace" needs a stored memory, and none is clearly meant. Name one${hint} (--with, or \`with\` over MCP), or save it as new.`,
  );
}

function outdatedWith(replaced: Memory, lesson: Lesson, all: readonly Memory[]): Memory[] {
  const others = all.filter(
    ({ slug, type, scope }) => slug !== replaced.slug && type !== "archived" && scope === replaced.scope,
  );
  const rivals = new Set(rivalChoices(lesson, others).map(({ slug }) => slug));
  const copies = createLessonIndex(others)
    .nearest(replaced, NEAREST_TWINS)
    .filter(
      ({ lesson: other, relation }) =>
        relation === "duplicate" || (relation === "near-duplicate" && relate(other, lesson).relation === "conflict"),
    );
  const choseATool = rivalChoices(lesson, [replaced]).length > 0;
  return [...copies.map(({ lesson: other }) => other), ...others.filter(({ slug }) => choseATool && rivals.has(slug))];
}
