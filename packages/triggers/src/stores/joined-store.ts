import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type {
  Config,
  FileChange,
  Memory,
  MemoryListing,
  MemoryOperation,
  MemoryPatch,
  MemoryPlan,
  MemoryStore,
  Storage,
} from "@mem/core";
import {
  applyChanges,
  type FastStorage,
  formatDay,
  isMemoryPath,
  joinPath,
  MemError,
  maskSecrets,
  memoryRoots,
  readText,
  SAFE_NAME,
  slugify,
  trackerPath,
} from "@mem/core/internal";
import { cleanPatch, memoryNotFound, parseCachedFor } from "@mem/core/internal/formats";
import { parseTriggerMemory } from "../files/parse-trigger-memory.js";
import type { TriggerMemory } from "../trigger-memory.js";
import { asMemory, patchTriggerFile, ruleOf } from "./as-memory.js";
import { readTriggerStores, skippedLink, type TriggerStore } from "./load-triggers.js";

/** Both file formats as one set of memories. A path outside the project is absolute, in a listing and in a plan. */
export type JoinedStore = Pick<MemoryStore, "list" | "get" | "plan" | "apply">;

export interface JoinedStoreOptions {
  /** The project's `*.memory.md` files. */
  files: JoinedStore;
  stores: readonly TriggerStore[];
  storage: Storage;
  /** The project's absolute path, or `""` when it is not on a disk. */
  root: string;
  config: Config;
  now: () => Date;
}

type Change = Exclude<MemoryOperation, { action: "create" }>;

/**
 * One `Memory` for each trigger file, reused because search keeps its index only while it is given the same objects.
 */
const views = new WeakMap<TriggerMemory, Memory>();

/** A path as it is shown: from the project's root when it is inside. */
export function shownPath(root: string, path: string): string {
  if (root !== "" && path.startsWith(root + sep)) return path.slice(root.length + 1).replaceAll(sep, "/");
  const inside = root !== "" && isAbsolute(path) ? relative(root, path) : path;
  return inside.split(sep)[0] === ".." || isAbsolute(inside) ? path : inside.split(sep).join("/");
}

export function joinStores({ files, stores, storage, root, config, now }: JoinedStoreOptions): JoinedStore {
  const settings = config.cruxMemories;

  async function list(): Promise<MemoryListing> {
    const own = await files.list();
    const loaded = await readTriggerStores(stores, parseCachedFor(storage));
    const taken = new Set(own.memories.map(({ slug }) => slug));
    const memories = loaded.memories.map((rule) => {
      const slug = freeName(SAFE_NAME.test(rule.name) ? rule.name : slugify(rule.name) || "rule", taken, rule.store);
      taken.add(slug);
      const known = rule.expires === undefined ? views.get(rule) : undefined;
      if (known?.slug === slug) return known;
      const memory = asMemory(rule, { slug, path: shownPath(root, rule.path) }, now);
      views.set(rule, memory);
      return memory;
    });
    const diagnostics = loaded.diagnostics.map((found) => ({ ...found, file: shownPath(root, found.file) }));
    const links = (config.flags.enableMemories ? memoryRoots(settings.storage) : [])
      .filter((folder) => !own.diagnostics.some(({ file }) => file === folder))
      .flatMap((folder) => (storage as FastStorage).skippedLinks?.(folder, true) ?? []);
    return {
      memories: [...own.memories, ...memories],
      diagnostics: [...own.diagnostics, ...links.map(skippedLink), ...diagnostics],
    };
  }

  function locate(path: string): { storage: Storage; path: string } {
    if (!isAbsolute(path)) return { storage, path };
    const store = stores.find(({ dir }) => path.startsWith(dir + sep));
    if (!store) throw new MemError("stale_plan", `${path} is in none of the trigger stores. Plan again.`);
    return { storage: store.storage, path: joinPath(store.folder, relative(store.dir, path).replaceAll(sep, "/")) };
  }

  async function planTriggerChanges(
    operations: readonly Change[],
    memories: ReadonlyMap<string, Memory>,
  ): Promise<MemoryPlan> {
    const plan: MemoryPlan = { results: [], changes: [] };
    const texts = new Map<string, string | undefined>();
    const textOf = async (path: string): Promise<string | undefined> => {
      const place = locate(path);
      return texts.has(path) ? texts.get(path) : readText(place.storage, place.path);
    };
    const write = async (path: string, after: string | undefined): Promise<void> => {
      const before = await textOf(path);
      if (after === before) return;
      texts.set(path, after);
      plan.changes.push(
        after === undefined
          ? { action: "delete", path, before: before ?? "" }
          : { action: "write", path, before: before ?? null, after },
      );
    };
    const keep = async (path: string, text: string): Promise<string> => {
      for (let copy = 1; ; copy++) {
        const day = formatDay(now()).replaceAll("-", "") + (copy > 1 ? `-${copy}` : "");
        // A person's own rule must not be copied into the repository.
        const kept = isAbsolute(path)
          ? join(dirname(path), "replaced", day, basename(path))
          : joinPath(settings.storage.compressionSourceArchive, day, basename(path));
        if (((await textOf(kept)) ?? text) !== text) continue;
        await write(kept, text);
        return kept;
      }
    };

    for (const operation of operations) {
      const listed = memories.get(operation.slug) as Memory;
      const { slug, path } = listed;
      const { store, path: file } = ruleOf(listed).memory;
      const read = (text: string): Memory => {
        const { memory: rule } = parseTriggerMemory(text, { path: file, store: store as TriggerStore["kind"] });
        if (!rule) throw new MemError("stale_plan", `${path} changed while it was read. Try again.`, { file: path });
        return asMemory(rule, { slug, path }, now);
      };
      const text = await textOf(path);
      if (text === undefined) throw memoryNotFound(slug, []);
      const patch: MemoryPatch | undefined =
        operation.action === "update" ? cleanPatch(operation.patch, settings) : undefined;
      const after = patch && patchTriggerFile(text, read(text), patch);
      const originalPath = operation.keepOriginal && after !== text ? await keep(path, text) : undefined;
      if (after === undefined) {
        await write(trackerPath(settings, slug), undefined);
        for (const shadowed of shadowedBy(file)) await write(shownPath(root, shadowed), undefined);
      }
      await write(path, after);
      plan.results.push({
        slug,
        ...(after !== undefined && { memory: read(after) }),
        ...(originalPath && { originalPath }),
      });
    }
    return plan;
  }

  /** A file of the same name in the store's older location would load again once this one is gone. */
  function shadowedBy(file: string): string[] {
    const own = stores.find(({ dir }) => join(dir, basename(file)) === file);
    const twins = stores.filter(
      (store) => store !== own && store.kind === own?.kind && (store.folder === "" || store.root === own.root),
    );
    return twins.map(({ dir }) => join(dir, basename(file)));
  }

  return {
    list,

    async get(name) {
      const { memories } = await list();
      const found = memories.find(({ slug }) => slug === name);
      if (found) return found;
      return files.get(name).catch((error) => {
        throw MemError.is(error, "memory_not_found")
          ? memoryNotFound(
              name,
              memories.map(({ slug }) => slug),
            )
          : error;
      });
    },

    async plan(operations) {
      if (stores.length === 0) return files.plan(operations);
      const { memories } = await list();
      const triggerFiles = new Map(
        memories.filter(({ path }) => !isMemoryPath(path)).map((memory) => [memory.slug, memory]),
      );
      const isOnTriggerFile = (operation: MemoryOperation): operation is Change =>
        operation.action !== "create" && triggerFiles.has(operation.slug);
      // A new memory must not take a trigger file's name, and with it that file's references.
      const withFreeSlug = (operation: MemoryOperation): MemoryOperation => {
        if (operation.action !== "create") return operation;
        const stem = operation.input.slug ?? slugify(maskSecrets(String(operation.input.title)));
        if (!triggerFiles.has(stem)) return operation;
        return {
          ...operation,
          input: { ...operation.input, slug: freeName(stem, new Set(memories.map(({ slug }) => slug))) },
        };
      };
      const own = await files.plan(operations.filter((operation) => !isOnTriggerFile(operation)).map(withFreeSlug));
      const others = await planTriggerChanges(operations.filter(isOnTriggerFile), triggerFiles);
      const results = operations.flatMap(
        (operation) => (isOnTriggerFile(operation) ? others : own).results.shift() ?? [],
      );
      return { results, changes: [...own.changes, ...others.changes] };
    },

    async apply({ changes }) {
      const inside = changes.filter(({ path }) => !isAbsolute(path));
      // The index lists only memory files. With no change at all, it is brought up to date after a crash.
      if (changes.length === 0 || inside.some(({ path }) => isMemoryPath(path))) await files.apply({ changes: inside });
      else await applyChanges(storage, inside);
      for (const change of changes.filter(({ path }) => isAbsolute(path))) {
        const place = locate(change.path);
        await applyChanges(place.storage, [{ ...change, path: place.path } as FileChange]);
      }
    },
  };
}

/** The name itself, else with the store's kind, else numbered. */
function freeName(name: string, taken: ReadonlySet<string>, kind?: string): string {
  const stem = taken.has(name) && kind ? `${name}.${kind}` : name;
  let free = stem;
  for (let number = 2; taken.has(free); number++) free = `${stem}-${number}`;
  return free;
}
