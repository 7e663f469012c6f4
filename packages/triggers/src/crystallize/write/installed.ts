import type { Diagnostic } from "@mem/core";
import { MemError } from "@mem/core/internal";
import { readTriggerStores, type TriggerStore } from "../../stores/load-triggers.js";
import { STORE_KINDS, type TriggerMemory } from "../../trigger-memory.js";
import { unique } from "../derive/patterns.js";

export function activeKinds(stores: readonly TriggerStore[]): string[] {
  return unique(stores.map(({ kind }) => kind));
}

/** The folders of one store, the one for new files first. Without a kind, the only store or else the first. */
export function storesOfKind(stores: readonly TriggerStore[], kind?: string): [TriggerStore, ...TriggerStore[]] {
  if (kind !== undefined && !(STORE_KINDS as readonly string[]).includes(kind)) {
    throw new MemError("invalid_argument", `There is no kind of store "${kind}". Use ${STORE_KINDS.join(", ")}.`);
  }
  const [first, ...others] = stores.filter((store) => store.kind === (kind ?? stores[0]?.kind));
  if (first) return [first, ...others];
  const active = stores.length > 0 ? `, or use ${activeKinds(stores).join(" or ")}` : "";
  const message = `There is no ${kind ?? "trigger"} store here. Make one with \`mem triggers init\`${active}.`;
  throw new MemError("store_missing", message);
}

/** Only the files that did not load are reported; the rest is for the store's own lint. */
export async function readInstalled(
  stores: readonly TriggerStore[],
): Promise<{ memories: TriggerMemory[]; diagnostics: Diagnostic[] }> {
  const { memories, diagnostics } = await readTriggerStores(stores);
  const loaded = new Set(memories.map(({ path }) => path));
  return { memories, diagnostics: diagnostics.filter(({ file }) => !loaded.has(file)) };
}
