import {
  type Config,
  type Diagnostic,
  type FileChange,
  MemError,
  type Memory,
  type MemoryOperation,
  type Storage,
} from "@mem/core";
import { baseName, folderOf, isMemoryType, memoryPath, readText, slugOf, toDiagnostic } from "@mem/core/internal";
import {
  loadTrackers,
  memoryNotFound,
  parseTracker,
  settleTracker,
  type Tracker,
  withMarks,
} from "@mem/core/internal/formats";
import type { Settings, Store } from "../options.js";
import { foldSlug, orphansAmong } from "../tracking/orphans.js";
import { editTracker } from "../tracking/write-tracker.js";
import { findPairs, type Relate } from "./find-pairs.js";
import { countIdleDays, type Watched } from "./idle-days.js";
import { judgeMemory, type Verdict } from "./judge-memory.js";
import { fieldOf } from "./memory-fields.js";
import type { UpkeepPlan } from "./plan.js";
import { slugsWithRules } from "./rules.js";

interface Context {
  storage: Storage;
  store: Store;
  config: Config;
  settings: Settings;
  watched: Watched;
  today: string;
  relate: Relate | undefined;
}

type Steps = Pick<UpkeepPlan, "actions" | "changes">;

export async function planSleep(context: Context, skip: readonly string[]): Promise<UpkeepPlan> {
  const { storage, store, settings, today, relate } = context;
  const listing = await store.list();
  const { memories, diagnostics: memoryProblems } = listing;
  const { trackers, diagnostics: trackerProblems } = await loadTrackers(storage, settings);
  const diagnostics = [...memoryProblems, ...trackerProblems];
  const known = new Set([...memories, ...trackers].map(({ slug }) => slug));
  for (const slug of skip) if (!known.has(slug)) throw memoryNotFound(slug, known);

  const untouched = new Set([...skip, ...troubledSlugs(memories, diagnostics)].map(foldSlug));
  const isOpen = ({ slug }: { slug: string }): boolean => !untouched.has(foldSlug(slug));
  const trackersBySlug = new Map(trackers.map((tracker) => [foldSlug(tracker.slug), tracker]));
  const trackerOf = ({ slug }: Memory): Tracker | undefined => trackersBySlug.get(foldSlug(slug));
  const idleDaysOf = countIdleDays(context.config, trackers, context.watched, today);
  const verdicts = new Map(
    memories.filter(isOpen).map((memory) => {
      const tracker = trackerOf(memory);
      return [memory, judgeMemory(memory, { tracker, idleDays: idleDaysOf(memory, tracker) }, settings, today)];
    }),
  );

  const steps: Steps = { actions: [], changes: await planEdits(verdicts, store, diagnostics) };
  for (const [memory, { actions, patch }] of verdicts) {
    steps.actions.push(...actions);
    if (!patch?.type) await finishMove(steps, memory, context);
    await syncStrength(steps, trackerOf(memory), patch?.strength ?? memory.strength, memory, storage);
  }
  for (const { slug, path } of await orphansAmong(trackers.filter(isOpen), storage, settings, listing)) {
    steps.actions.push({ action: "delete_orphan", slug, reason: "its memory is gone" });
    steps.changes.push({ action: "delete", path, before: (await readText(storage, path)) ?? "" });
  }

  const active = memories.filter((memory) => (verdicts.get(memory)?.patch?.type ?? memory.type) !== "archived");
  const rules = await slugsWithRules(storage);
  return {
    ...steps,
    ruleSuggestions: active
      .map((memory) => ({ slug: memory.slug, title: memory.title, references: trackerOf(memory)?.references ?? 0 }))
      .filter(
        ({ slug, references }) => references > settings.referenceTracking.promotionToRuleThreshold && !rules.has(slug),
      ),
    flagged: [...verdicts].flatMap(([{ slug }, { flag }]) => (flag ? { slug, reason: flag } : [])),
    ...(relate ? findPairs(memories, relate) : { conflicts: [], nearDuplicates: [] }),
    diagnostics,
  };
}

/**
 * The memories that upkeep leaves alone because a file of theirs has a diagnostic: a misread date or count could retire
 * one that is in use. A compressed twin is no such problem, since both files move.
 */
function troubledSlugs(memories: readonly Memory[], diagnostics: readonly Diagnostic[]): string[] {
  const twins = new Set(memories.map(({ path }) => path.replace(/\.md$/i, ".crux.md")));
  return diagnostics
    .filter(({ file, code }) => code !== "duplicate_slug" || !twins.has(file))
    .map(({ file }) => slugOf(file).replace(/\.refs\.yml$/, ""));
}

/** A file that cannot be edited costs one diagnostic, and its verdict is dropped. */
async function planEdits(
  verdicts: Map<Memory, Verdict>,
  store: Store,
  diagnostics: Diagnostic[],
): Promise<FileChange[]> {
  for (;;) {
    const operations = [...verdicts].flatMap<MemoryOperation>(([{ slug }, { patch }]) =>
      patch ? { action: "update", slug, patch } : [],
    );
    try {
      return operations.length === 0 ? [] : (await store.plan(operations)).changes;
    } catch (error) {
      const file = (MemError.is(error) && error.file) || "";
      const memory = [...verdicts.keys()].find(({ slug }) => slug === slugOf(file));
      if (!memory) throw error;
      diagnostics.push(toDiagnostic(file, error));
      verdicts.delete(memory);
    }
  }
}

/** A change of type is an edit and then a move. This finishes one that was cut short between the two. */
async function finishMove(steps: Steps, memory: Memory, { storage, settings }: Context): Promise<void> {
  const { slug, path, type } = memory;
  const from = baseName(folderOf(path));
  if (!isMemoryType(from) || from === type || steps.actions.at(-1)?.slug === slug) return;
  if (!["promoted_from", "demoted_from", "archived_from"].some((key) => fieldOf(memory, key) === from)) return;
  const before = (await readText(storage, path)) ?? "";
  steps.actions.push({ action: "refile", slug, from, to: type, reason: "an earlier move was cut short" });
  steps.changes.push({ action: "move", path, to: memoryPath(settings.storage, memory), before });
}

async function syncStrength(
  steps: Steps,
  tracker: Tracker | undefined,
  strength: number,
  memory: Memory,
  storage: Storage,
): Promise<void> {
  if (!tracker || tracker.strength === strength) return;
  const { path } = tracker;
  const before = await readText(storage, path);
  if (before === undefined) return;
  const { text, marks } = settleTracker(before);
  const current = parseTracker(text, path);
  const after = withMarks({ text: editTracker(text, current, { ...current, strength }), marks });
  steps.changes.push({ action: "write", path, before, after });
  if (strength !== memory.strength) return;
  const reason = "the tracker differs from the memory";
  steps.actions.push({ action: "sync_strength", slug: memory.slug, from: tracker.strength ?? 0, to: strength, reason });
}
