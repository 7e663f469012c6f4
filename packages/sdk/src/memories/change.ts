import type { FileChange, Memory, MemoryOperation, MemoryPlan } from "@mem/core";
import { inTurn } from "@mem/core/internal";
import type { JoinedStore } from "@mem/triggers/internal/joined";
import type { Memories } from "../workspace.js";
import { blocks, type MemoryName, toName } from "./entry.js";

/** What a change does to other memories than the one that it is about, which the user must hear of. */
export interface SideEffects {
  /** They refused calls, and no longer do. */
  droppedBlocks: MemoryName[];
  /** `restore` brings one back. */
  archived: MemoryName[];
}

/** A store that keeps the plan made last, so that a workflow can look at its outcome and add to it. */
export interface PlanRecorder {
  store: JoinedStore;
  stored: readonly Memory[];
  /** Forgets a plan that came to nothing. */
  discard(): void;
  add(operation: MemoryOperation): Promise<void>;
  changes(): FileChange[];
  /** A memory as it is now, and as the plan leaves it. */
  before(slug: string | undefined): Memory | undefined;
  after(slug: string | undefined): Memory | undefined;
  sideEffects(): SideEffects;
}

/** Plans a change and, unless it is a dry run, applies it while no other save runs. */
export async function change<Result extends { changes: readonly FileChange[] }>(
  { storage, store }: Memories,
  { dryRun = false }: { dryRun?: boolean },
  plan: (recorder: PlanRecorder) => Promise<Result>,
  isFinal: (result: Result) => boolean = () => true,
): Promise<Result> {
  const planAfresh = async (): Promise<Result> => plan(record(store, (await store.list()).memories));
  if (dryRun) return planAfresh();
  // Parsing every file is the slow part, and need not keep other saves waiting.
  await store.list();
  return inTurn(storage, planAfresh, async (result) => {
    if (isFinal(result)) await store.apply(result);
  });
}

function record(store: JoinedStore, stored: readonly Memory[]): PlanRecorder {
  const nothing = { operations: [], plan: { results: [], changes: [] } };
  let last: { operations: readonly MemoryOperation[]; plan: MemoryPlan } = nothing;
  const plan = async (operations: readonly MemoryOperation[]): Promise<MemoryPlan> => {
    last = { operations: [...operations], plan: await store.plan(operations) };
    return last.plan;
  };
  const before = (slug: string | undefined): Memory | undefined => stored.find((memory) => memory.slug === slug);
  const after = (slug: string | undefined): Memory | undefined => {
    const result = last.plan.results.findLast((each) => each.slug === slug);
    return result ? result.memory : before(slug);
  };
  return {
    store: { ...store, plan },
    stored,
    before,
    after,
    discard() {
      last = nothing;
    },
    add: async (operation) => void (await plan([...last.operations, operation])),
    changes: () => last.plan.changes,
    sideEffects() {
      const touched = [...new Set(last.plan.results.flatMap(({ slug }) => before(slug) ?? []))];
      const stillBlocks = (old: Memory): boolean => {
        const now = after(old.slug);
        return now !== undefined && blocks(now) && (now.title === old.title || sameTriggers(now, old));
      };
      return {
        droppedBlocks: touched.filter((old) => blocks(old) && !stillBlocks(old)).map(toName),
        archived: touched.filter((old) => old.type !== "archived" && after(old.slug)?.type === "archived").map(toName),
      };
    },
  };
}

function sameTriggers(a: Memory, b: Memory): boolean {
  return ["when", "trigger_pretool"].every((key) => JSON.stringify(a.fields[key]) === JSON.stringify(b.fields[key]));
}
