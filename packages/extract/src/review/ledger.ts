import type { Memory, MemoryOperation, MemoryPlan, MemoryStore } from "@mem/core";
import type { Ledger } from "./settle.js";

/** Builds one plan step by step, for steps that need what an earlier one made, such as a new slug. */
export function createLedger(
  store: Pick<MemoryStore, "plan">,
  memories: readonly Memory[],
): Ledger & { plan(): MemoryPlan } {
  const bySlug = new Map<string, Memory | undefined>(memories.map((memory) => [memory.slug, memory]));
  const operations: MemoryOperation[] = [];
  let plan: MemoryPlan = { results: [], changes: [] };
  return {
    current: (slug) => bySlug.get(slug),
    originalPath: (slug) => plan.results.findLast((step) => step.slug === slug && step.originalPath)?.originalPath,
    plan: () => plan,
    async add(operation) {
      operations.push(operation);
      plan = await store.plan(operations);
      const result = plan.results.at(-1);
      if (result) bySlug.set(result.slug, result.memory);
      return result?.memory;
    },
  };
}
