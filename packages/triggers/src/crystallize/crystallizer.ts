import { MemError } from "@mem/core/internal";
import type { Choices, Proposal } from "./propose/proposal.js";
import { propose } from "./propose/propose.js";
import type { Discovery } from "./sources/discover.js";
import type { Staleness } from "./sources/staleness.js";
import { type CrystallizerOptions, openWorkspace, type Workspace } from "./workspace.js";
import { readInstalled, storesOfKind } from "./write/installed.js";
import { applyWrite, planWrite, type WriteOptions, type WritePlan, type WriteResult } from "./write/plan-write.js";
import { type SmokeTest, smokeTest } from "./write/smoke-test.js";

/** Turns Claude Code's auto-memory into trigger memories. Only `apply` writes, and never to the notes. */
export interface Crystallizer {
  /** The auto-memory folders of this repository, and the stores. */
  discover(): Promise<Discovery>;
  /** Compares a store's memories with their sources. Default: the first store in load order. */
  staleness(store?: string): Promise<Staleness>;
  /** The manifest for the notes, or the next questions. Call it again with each answer added. */
  propose(choices?: Choices): Promise<Proposal>;
  /** Lints a manifest, given as parsed JSON, and works out its files. */
  planWrite(manifest: unknown, options?: WriteOptions): Promise<WritePlan>;
  apply(plan: WritePlan): Promise<WriteResult>;
  /** Reads one of the named memories back from the store and fires it. `undefined` when none can be tried. */
  smokeTest(store: string, names: readonly string[]): Promise<SmokeTest | undefined>;
}

/**
 * Opens one repository's notes and stores.
 *
 * @example
 * ```ts
 * import { createCrystallizer, type CrystallizerOptions } from "@mem/triggers/crystallize";
 *
 * declare const options: CrystallizerOptions; // `mem.crystallizer()` in the SDK fills these in
 * const proposal = await createCrystallizer(options).propose();
 * console.log(proposal.status);
 * ```
 */
export function createCrystallizer(options: CrystallizerOptions): Crystallizer {
  if (!options?.storage || !options.autoMemory?.storage || !options.mainRoot || !Array.isArray(options.stores)) {
    throw new MemError("invalid_argument", "createCrystallizer needs storage, mainRoot, autoMemory and stores.");
  }
  const { stores } = options;
  let opened: Promise<Workspace> | undefined;
  const workspace = (): Promise<Workspace> => {
    opened ??= openWorkspace(options);
    return opened;
  };
  return {
    discover: async () => (await workspace()).discover(),
    staleness: async (store) => (await workspace()).staleness(store),
    propose: async (choices = {}) => propose(await workspace(), choices),
    planWrite: (manifest, writeOptions) => planWrite(stores, manifest, writeOptions),
    apply: (plan) => applyWrite(stores, plan),
    smokeTest: async (store, names) => smokeTest((await readInstalled(storesOfKind(stores, store))).memories, names),
  };
}
