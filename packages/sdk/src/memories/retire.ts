import { createMemoryStore, type FileChange, MemError, type MemoryType, maskSecrets, type Question } from "@mem/core";
import { slugOf, TRACKER_SUFFIX } from "@mem/core/internal";
import { type Lesson, relate } from "@mem/extract";
import { readWatched } from "@mem/hooks/internal/handlers";
import { createUpkeep, type Relate, type UpkeepPlan } from "@mem/refs";
import { ruleOf } from "@mem/triggers/internal/joined";
import type { Memories, Workspace } from "../workspace.js";
import { change } from "./change.js";
import { findMemory, foldTitle, type MemoryEntry, type MemoryName, toEntry, toName } from "./entry.js";

/** What `forget` deleted. */
export interface Forgotten extends MemoryName {
  /** The memory itself, if it refused calls. */
  droppedBlocks: MemoryName[];
  /** Other memories of the same name or title, which still apply. */
  remaining: MemoryName[];
  changes: FileChange[];
}

/** Options of `sleep`. */
export interface SleepOptions {
  /** Apply the plan without asking. Conflicts and rules are still left to a person. Default: `false`. */
  yolo?: boolean;
  /** Apply this plan, which the user has reviewed. A new one could hold changes that they have not seen. */
  reviewed?: UpkeepPlan;
  /** The slugs of memories to leave as they are. */
  skip?: readonly string[];
  /** Default: `false`. */
  dryRun?: boolean;
}

/** A sleep's plan, and what became of it. */
export interface Slept extends UpkeepPlan {
  status: "planned" | "applied" | "needs_user_input";
  question?: Question;
}

const QUESTION: Question = {
  id: "apply_sleep",
  message: "Apply these changes?",
  options: [
    { id: "yolo", label: "Apply them all (--yolo)" },
    { id: "dry-run", label: "Only show them (--dry-run)" },
  ],
};

const maskedLessons = new WeakMap<Lesson, Lesson>();

/** A reason quotes the words that two memories share, and a file written by hand was never masked. */
function masked(lesson: Lesson): Lesson {
  const { type, title, description = "", tags = [] } = lesson;
  const known = maskedLessons.get(lesson) ?? {
    type,
    title: maskSecrets(title),
    description: maskSecrets(description),
    tags: tags.map(maskSecrets),
  };
  maskedLessons.set(lesson, known);
  return known;
}

/** `relate` speaks of an existing memory and a candidate, but here both are stored. */
const relateStored: Relate = (first, second) => {
  const { relation, reason } = relate(masked(first), masked(second));
  const worded = reason
    .replace(/\b(the) existing memory\b/gi, "$1 first")
    .replace(/\b(the) candidate\b/gi, "$1 second");
  return { relation, reason: worded };
};

export async function forget(
  workspace: Workspace,
  name: string,
  options: { dryRun?: boolean } = {},
): Promise<Forgotten> {
  const memories = await workspace.memories();
  return change(memories, options, async (recorder) => {
    // A file that no longer parses is in no listing, and can still be deleted by its slug.
    const found = await findMemory(memories.store, name).catch((error) => {
      if (MemError.is(error) && error.file !== undefined && slugOf(error.file) === name)
        return { slug: name, title: name, path: error.file };
      throw error;
    });
    await recorder.add({ action: "forget", slug: found.slug });
    const remaining = recorder.stored
      .filter(({ slug, type }) => slug !== found.slug && type !== "archived")
      .filter((other) => foldTitle(other.title) === foldTitle(found.title) || ruleOf(other).memory.name === found.slug);
    const { droppedBlocks } = recorder.sideEffects();
    return { ...toName(found), droppedBlocks, remaining: remaining.map(toName), changes: recorder.changes() };
  }).catch(mendIndexOn("memory_not_found", memories, options));
}

export async function restore(
  workspace: Workspace,
  name: string,
  options: { type?: MemoryType; dryRun?: boolean } = {},
): Promise<{ memory: MemoryEntry; changes: FileChange[] }> {
  const memories = await workspace.memories();
  return change(memories, options, async () => {
    const { slug } = await findMemory(memories.store, name);
    const { memory, changes } = await createUpkeep(memories).planRestore(slug, options);
    return { memory: toEntry(memory), changes };
  }).catch(mendIndexOn("not_archived", memories, options));
}

export async function sleep(
  workspace: Workspace,
  { yolo, reviewed, skip = [], dryRun }: SleepOptions = {},
): Promise<Slept> {
  const memories = await workspace.memories();
  const watched = await readWatched({ state: memories.state, mainRoot: memories.project.mainRoot });
  const upkeep = createUpkeep({ ...memories, watched, relate: relateStored });
  const plan = reviewed ? withoutSlugs(reviewed, skip) : await upkeep.plan({ skip });
  if (dryRun) return { ...plan, status: "planned" };
  if (!yolo && !reviewed && plan.actions.length > 0)
    return { ...plan, status: "needs_user_input", question: structuredClone(QUESTION) };
  await upkeep.apply(plan);
  return { ...plan, status: "applied" };
}

function withoutSlugs(plan: UpkeepPlan, slugs: readonly string[]): UpkeepPlan {
  const { actions, changes, ruleSuggestions, flagged, conflicts, nearDuplicates, diagnostics } = plan;
  return {
    ...{ ruleSuggestions, flagged, conflicts, nearDuplicates, diagnostics },
    actions: actions.filter(({ slug }) => !slugs.includes(slug)),
    changes: changes.filter(({ path }) => !slugs.includes(slugOf(path).replace(TRACKER_SUFFIX, ""))),
  };
}

/**
 * A handler for a plan that is refused with `code` because its work is already done. An interrupted run may have
 * done that work without reaching the index, so the index is brought up to date before the refusal is passed on.
 */
function mendIndexOn(
  code: string,
  memories: Memories,
  { dryRun }: { dryRun?: boolean },
): (error: unknown) => Promise<never> {
  return async (error) => {
    const mends =
      !dryRun &&
      MemError.is(error, code) &&
      (await memories.storage.read(memories.config.cruxMemories.storage.indexFile));
    if (mends) await createMemoryStore(memories).rebuildIndex();
    throw error;
  };
}
