import type { Diagnostic, Memory } from "@mem/core";
import {
  baseName,
  byRank,
  type FastStorage,
  MemError,
  type ParseListed,
  parseListed,
  toDiagnostic,
} from "@mem/core/internal";
import type { ParsedTrigger } from "../files/build-memory.js";
import { parseTriggerMemory } from "../files/parse-trigger-memory.js";
import { toTriggerMemory } from "../files/to-trigger-memory.js";
import type { TriggerMemory } from "../trigger-memory.js";
import { findTriggerStores, type StoreSearch, type TriggerStore } from "./find-stores.js";
import { isTriggerFile } from "./locations.js";
import { nodePath } from "./node-path.js";

export type { TriggerStore };

/** Options of `loadTriggers`. */
export interface LoadTriggersOptions extends StoreSearch {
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
  if (typeof options?.open !== "function" || typeof options.cwd !== "string") {
    const message = "Say where to look, as in loadTriggers({ open: createFsStorage, cwd: process.cwd() }).";
    throw new MemError("invalid_argument", message);
  }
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

/** A file in an old location is left out when the new location of the same store has one of that name. */
export async function readTriggerStores(
  stores: readonly TriggerStore[],
  parseAll: ParseListed = parseListed,
): Promise<Omit<LoadedTriggers, "stores">> {
  const parsed: ParsedTrigger[] = [];
  const seen = new Set<string>();
  const { join } = nodePath();
  for (const { kind, dir, root, folder, storage } of stores) {
    const place = folder === "" ? kind : root;
    try {
      const isFirst = (name: string): boolean => seen.size < seen.add(`${place}/${name}`).size;
      const entries = (await storage.list(folder)).filter(
        ({ path }) => isTriggerFile(baseName(path)) && isFirst(baseName(path)),
      );
      const fileOf = (path: string): string => join(dir, baseName(path));
      const parse = (text: string, path: string): ParsedTrigger =>
        parseTriggerMemory(text, { path: fileOf(path), store: kind });
      for (const file of await parseAll({ kind: `triggers ${kind} ${dir}`, storage, entries, parse })) {
        if ("value" in file) parsed.push(file.value);
        else parsed.push({ diagnostics: [{ ...toDiagnostic(file.path, file.error), file: fileOf(file.path) }] });
      }
      const links = (storage as FastStorage).skippedLinks?.(folder, false) ?? [];
      parsed.push({
        diagnostics: links
          .map(baseName)
          .filter(isTriggerFile)
          .map((name) => skippedLink(join(dir, name))),
      });
    } catch (error) {
      parsed.push({ diagnostics: [toDiagnostic(dir, error)] });
    }
  }
  return gather(parsed);
}

export function skippedLink(file: string): Diagnostic {
  const message =
    "this link is broken or leads out of the project, so it is skipped. Put the real file or folder in its place.";
  return { file, code: "invalid_path", message };
}

function gather(parsed: readonly ParsedTrigger[]): Omit<LoadedTriggers, "stores"> {
  return {
    memories: parsed.flatMap(({ memory }) => memory ?? []),
    diagnostics: parsed.flatMap(({ diagnostics }) => diagnostics),
  };
}
