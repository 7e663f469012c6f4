import { join } from "node:path";
import type { Diagnostic, Memory, Storage } from "@mem/core";
import { baseName, byRank, checkSize, joinPath, MemError, readText, toDiagnostic } from "@mem/core/internal";
import type { ParsedTrigger } from "../files/build-memory.js";
import { parseTriggerMemory } from "../files/parse-trigger-memory.js";
import { toTriggerMemory } from "../files/to-trigger-memory.js";
import type { TriggerMemory } from "../trigger-memory.js";
import {
  activeStores,
  isTriggerFile,
  STORE_MARKER,
  type StoreLocation,
  type StorePlaces,
  storeLocations,
} from "./locations.js";

/** A store that exists. Its files are in `folder` of `storage`. */
export interface TriggerStore extends StoreLocation {
  storage: Storage;
}

/** Options of `loadTriggers`. */
export interface LoadTriggersOptions extends StorePlaces {
  /** Opens a folder, as `createFsStorage` does. */
  open(options: { root: string }): Storage;
  /** The project's `*.memory.md` files. Those with trigger fields come after the stores, by rank. Default: none. */
  memories?: readonly Memory[];
}

/** What `loadTriggers` found. */
export interface LoadedTriggers {
  memories: TriggerMemory[];
  stores: TriggerStore[];
  diagnostics: Diagnostic[];
}

/** Reads every store that applies. It changes nothing, and a bad file or store costs one diagnostic. */
export async function loadTriggers(options: LoadTriggersOptions): Promise<LoadedTriggers> {
  const { stores, diagnostics } = await findTriggerStores(options);
  const parsed = [
    await readTriggerStores(stores),
    gather((options.memories ?? []).toSorted(byRank()).map(toTriggerMemory)),
  ];
  return {
    memories: parsed.flatMap(({ memories }) => memories),
    stores,
    diagnostics: [...diagnostics, ...parsed.flatMap((part) => part.diagnostics)],
  };
}

export async function findTriggerStores(options: LoadTriggersOptions): Promise<Omit<LoadedTriggers, "memories">> {
  if (typeof options?.open !== "function" || typeof options.cwd !== "string") {
    const message = "Say where to look, as in loadTriggers({ open: createFsStorage, cwd: process.cwd() }).";
    throw new MemError("invalid_argument", message);
  }
  const marked: TriggerStore[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const location of storeLocations(options)) {
    try {
      const storage = options.open({ root: location.root });
      if (await storage.read(joinPath(location.folder, STORE_MARKER))) marked.push({ ...location, storage });
    } catch (error) {
      // The folders above a project are often someone else's, and rarely hold a store.
      if (location.kind !== "worktree") diagnostics.push(toDiagnostic(location.dir, error));
    }
  }
  return { stores: activeStores(marked), diagnostics };
}

/** Lets a caller that reads the stores again and again parse only the files that changed. */
export type ParsedFiles = Map<string, { stamp: string; parsed: ParsedTrigger }>;

/** A file in an old location is left out when the new location of the same store has one of that name. */
export async function readTriggerStores(
  stores: readonly TriggerStore[],
  known?: ParsedFiles,
): Promise<Omit<LoadedTriggers, "stores">> {
  const parsed: ParsedTrigger[] = [];
  const seen = new Set<string>();
  for (const { kind, dir, root, folder, storage } of stores) {
    const place = folder === "" ? kind : root;
    try {
      for (const { path, size, stamp } of await storage.list(folder)) {
        const name = baseName(path);
        if (!isTriggerFile(name) || seen.has(`${place}/${name}`)) continue;
        seen.add(`${place}/${name}`);
        const file = join(dir, name);
        const earlier = known?.get(file);
        if (earlier?.stamp === stamp) {
          parsed.push(earlier.parsed);
          continue;
        }
        try {
          checkSize(size, path);
          const text = await readText(storage, path);
          if (text === undefined) continue;
          const fresh = parseTriggerMemory(text, { path: file, store: kind });
          known?.set(file, { stamp, parsed: fresh });
          parsed.push(fresh);
        } catch (error) {
          parsed.push({ diagnostics: [{ ...toDiagnostic(path, error), file }] });
        }
      }
    } catch (error) {
      parsed.push({ diagnostics: [toDiagnostic(dir, error)] });
    }
  }
  return gather(parsed);
}

function gather(parsed: readonly ParsedTrigger[]): Omit<LoadedTriggers, "stores"> {
  return {
    memories: parsed.flatMap(({ memory }) => memory ?? []),
    diagnostics: parsed.flatMap(({ diagnostics }) => diagnostics),
  };
}
