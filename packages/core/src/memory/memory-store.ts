import type { Config } from "../config/config.js";
import { assertMemoriesEnabled } from "../config/load-config.js";
import { createConfig } from "../config/parse-config.js";
import { formatDay } from "../dates.js";
import { applyChanges, type FileChange } from "../files/plan.js";
import { readText } from "../files/text-files.js";
import { inTurn } from "../storage/in-turn.js";
import type { Storage } from "../storage/storage.js";
import type { Memory, MemoryInput, MemoryPatch } from "./memory.js";
import { type MemoryListing, memoryNotFound, openMemoryFiles } from "./memory-files.js";
import { rebuildIndex } from "./memory-index.js";
import { readMemory } from "./parse-memory.js";
import { type MemoryOperation, type MemoryPlan, planChanges } from "./plan-changes.js";

/** Options of `createMemoryStore`. */
export interface MemoryStoreOptions {
  /** Rooted at the project. */
  storage: Storage;
  /** Default: `createConfig()`. */
  config?: Config;
  /** Default: the system clock. */
  now?: () => Date;
}

/** The memories of one project. Wherever a slug is asked for, an id works too. */
export interface MemoryStore {
  /** Every memory in every scope, archived ones too, in path order. Treat them as read-only: calls share them. */
  list(): Promise<MemoryListing>;
  /** Rejects with `memory_not_found`, naming the nearest slugs. */
  get(slug: string): Promise<Memory>;
  /** Works out what the operations would write. */
  plan(operations: readonly MemoryOperation[]): Promise<MemoryPlan>;
  /** Carries out a plan and rebuilds the index. Rejects with `stale_plan` if one of its files was edited since. */
  apply(plan: { changes: readonly FileChange[] }): Promise<void>;
  /** Plans and applies one creation. */
  create(input: MemoryInput): Promise<Memory>;
  /** Plans and applies one edit. Other fields, comments and line ends stay. */
  update(slug: string, patch: MemoryPatch): Promise<Memory>;
  /** Deletes the memory and its reference tracker. */
  forget(slug: string): Promise<void>;
  /** Rewrites the index file if it is out of date. */
  rebuildIndex(): Promise<void>;
}

/**
 * Opens the memories in a storage. Throws `memories_disabled` when the config turns them off.
 *
 * @example
 * ```ts
 * import { createInMemoryStorage, createMemoryStore } from "@mem/core";
 *
 * const store = createMemoryStore({ storage: createInMemoryStorage() });
 * const { path } = await store.create({ type: "learning", title: "Run migrations first" });
 * console.log(path); // memories/learning/run-migrations-first.memory.md
 * ```
 */
export function createMemoryStore({
  storage,
  config = createConfig(),
  now = () => new Date(),
}: MemoryStoreOptions): MemoryStore {
  assertMemoriesEnabled(config);
  const settings = config.cruxMemories;
  const files = openMemoryFiles(storage, settings);

  async function planAndApply(operation: MemoryOperation): Promise<Memory | undefined> {
    return (await inTurn(storage, () => store.plan([operation]), store.apply)).results[0]?.memory;
  }

  const store: MemoryStore = {
    list: files.load,
    async get(slug) {
      const [path] = await files.locate(slug);
      const text = await readText(storage, path);
      if (text === undefined) throw memoryNotFound(slug, []);
      return readMemory(text, path, settings.storage.agentMemoriesDir);
    },
    plan: (operations) => planChanges(operations, { storage, settings, files, today: formatDay(now()) }),
    async apply({ changes }) {
      await applyChanges(storage, changes);
      const written = changes.map((change) => (change.action === "move" ? change.to : change.path));
      await rebuildIndex(storage, settings, now(), written);
    },
    create: async (input) => (await planAndApply({ action: "create", input })) as Memory,
    update: async (slug, patch) => (await planAndApply({ action: "update", slug, patch })) as Memory,
    async forget(slug) {
      await planAndApply({ action: "forget", slug });
    },
    rebuildIndex: () => rebuildIndex(storage, settings, now()),
  };
  return store;
}
