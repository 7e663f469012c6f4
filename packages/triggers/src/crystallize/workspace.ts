import type { Git, Storage } from "@mem/core";
import type { AutoMemoryFolder } from "@mem/core/internal/auto-memory";
import type { TriggerStore } from "../stores/load-triggers.js";
import { toManifest } from "./manifest/convert.js";
import { type Discovery, discoverSources } from "./sources/discover.js";
import { type AutoMemoryLocation, describeRepository, locateFolder } from "./sources/machine.js";
import { checkStaleness, type Staleness } from "./sources/staleness.js";
import { readInstalled, storesOfKind } from "./write/installed.js";

/** Options of `createCrystallizer`. */
export interface CrystallizerOptions {
  /** Rooted at the project. The `source` of a memory is looked up here. */
  storage: Storage;
  /** The absolute path of the main checkout, by which Claude Code keys its auto-memory. */
  mainRoot: string;
  autoMemory: AutoMemoryLocation;
  /** As `loadTriggers` returns them. */
  stores: readonly TriggerStore[];
  /** Tells worktrees from projects with a similar name. Default: none. */
  git?: Git;
  /** Default: the system clock. */
  now?: () => Date;
}

/** One repository's notes and stores. */
export interface Workspace {
  stores: readonly TriggerStore[];
  now(): Date;
  folderOf(project: string): AutoMemoryFolder & { dir: string };
  discover(): Promise<Discovery>;
  staleness(store?: string): Promise<Staleness>;
}

export async function openWorkspace(options: CrystallizerOptions): Promise<Workspace> {
  const { storage, mainRoot, autoMemory, stores, git, now = () => new Date() } = options;
  const repository = await describeRepository(mainRoot, git);
  const folderOf: Workspace["folderOf"] = (project) => locateFolder(autoMemory, repository, project);
  return {
    stores,
    now,
    folderOf,
    discover: async () => ({
      ...(await discoverSources(autoMemory, repository)),
      existingStores: stores.map(({ kind, dir }) => ({ kind, dir })),
    }),
    async staleness(kind) {
      const folders = storesOfKind(stores, kind);
      const { memories, diagnostics } = await readInstalled(folders);
      return {
        ...(await checkStaleness(folders[0].kind, memories.map(toManifest), { project: storage, folderOf })),
        diagnostics,
      };
    },
  };
}
