import { basename } from "node:path";
import { MemError } from "@mem/core";
import { applyChanges } from "@mem/core/internal";
import { loadRules } from "@mem/hooks/internal/handlers";
import type { LoadedTriggers, StoreKind } from "@mem/triggers";
import { eventsOf, planTriggerStore, readTriggerStores, STORE_MARKER, storeLocations } from "@mem/triggers/internal";
import { shownPath } from "@mem/triggers/internal/joined";
import type { Workspace } from "./workspace.js";

/** The rules behind the memories, for `@mem/triggers` and its checks. */
export interface Triggers {
  /** Every memory that has triggers, or those of one store. Paths in the project are relative to its root. */
  load(options?: { store?: StoreKind }): Promise<LoadedTriggers>;
  /** Makes a store for trigger files, which `crystallize` writes to. Default: `local`, in the project. */
  createStore(options?: { store?: StoreKind; dryRun?: boolean }): Promise<{ dir: string; isNew: boolean }>;
}

export function openTriggers(workspace: Workspace): Triggers {
  const { storage, project, home, open, now } = workspace.deps;

  async function loadAll(): Promise<LoadedTriggers> {
    const found = await workspace.triggerStores();
    const { rules, diagnostics } = await loadRules(await workspace.configured(), found.stores);
    const memories = rules
      .filter(
        (rule) =>
          rule.store !== "memories" || eventsOf(rule).length > 0 || diagnostics.some(({ file }) => file === rule.path),
      )
      .map(({ slug, tags, ...rule }) => rule)
      .sort((a, b) => Number(a.store === "memories") - Number(b.store === "memories"));
    return { memories, stores: found.stores, diagnostics: [...found.diagnostics, ...diagnostics] };
  }

  async function loadStore(kind: StoreKind): Promise<LoadedTriggers> {
    const stores = (await workspace.triggerStores()).stores.filter((store) => store.kind === kind);
    if (stores.length > 0) return { stores, ...(await readTriggerStores(stores)) };
    throw new MemError(
      "invalid_argument",
      `There is no ${kind} store. Make one with \`mem triggers init --store ${kind}\`.`,
    );
  }

  return {
    async load({ store } = {}) {
      const { memories, stores, diagnostics } = await (store ? loadStore(store) : loadAll());
      return {
        memories: memories.map((memory) => ({ ...memory, path: shownPath(project.root, memory.path) })),
        stores,
        diagnostics: diagnostics.map((found) => ({ ...found, file: shownPath(project.root, found.file) })),
      };
    },

    async createStore({ store: kind = "local", dryRun = false } = {}) {
      const root = project.root || "/";
      const { stores } = await workspace.triggerStores();
      const usual = storeLocations({ cwd: root, home, root, mainRoot: project.mainRoot || root });
      const free = [];
      // A global store that exists and does not apply belongs to another project of this name.
      for (const place of usual.filter((place) => place.kind === kind && !place.legacy))
        if (kind !== "global" || !(await open?.({ root: place.root }).read(STORE_MARKER))) free.push(place);
      const location = [
        ...stores.filter((store) => store.kind !== "local" || store.root === usual[0]?.root),
        ...free,
      ].find((place) => place.kind === kind);
      if (!location) {
        const lacking = kind === "worktree" ? "The project has no folder above it" : "There is no home folder";
        throw new MemError("invalid_argument", `${lacking}, so there can be no ${kind} store. Choose another kind.`);
      }
      const place = open?.({ root: location.root, followLinks: location.folder === "" }) ?? storage;
      const changes = await planTriggerStore({
        storage: place,
        location,
        projectName: basename(project.mainRoot),
        projectRoot: project.mainRoot,
        now,
      });
      if (!dryRun) await applyChanges(place, changes);
      return { dir: open ? location.dir : location.folder, isNew: changes.length > 0 };
    },
  };
}
