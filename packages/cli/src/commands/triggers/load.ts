import { isAbsolute, relative, sep } from "node:path";
import { createMemoryStore, loadConfig, MemError } from "@mem/core";
import { nearestNames } from "@mem/core/internal/text";
import { createFsStorage } from "@mem/fs-store";
import { type LoadedTriggers, loadTriggers, type StoreKind, type TriggerMemory } from "@mem/triggers";
import { findTriggerStores, readTriggerStores, STORE_KINDS, type StorePlaces } from "@mem/triggers/internal";
import { Option } from "commander";
import type { Context } from "../../context.js";

export interface StoreOption {
  store?: StoreKind;
}

export const NO_MEMORIES = "No trigger memories yet. Make a store with `mem triggers init`, or run `mem crystallize`.";

export function storeOption(description = "only this store"): Option {
  return new Option("--store <kind>", description).choices(STORE_KINDS);
}

export function placesOf({ cwd, env, project }: Context): StorePlaces {
  return { cwd, home: env.HOME || env.USERPROFILE, ...project };
}

/** Every memory that can fire here, or those of one store. Paths in the project are relative to its root. */
export async function loadProjectTriggers(context: Context, { store }: StoreOption = {}): Promise<LoadedTriggers> {
  const { memories, stores, diagnostics } = await (store ? loadStore(context, store) : loadAll(context));
  return {
    memories: memories.map((memory) => ({ ...memory, path: shownPath(context, memory.path) })),
    stores,
    diagnostics: diagnostics.map((diagnostic) => ({ ...diagnostic, file: shownPath(context, diagnostic.file) })),
  };
}

export function shownPath({ project }: Context, path: string): string {
  const inside = isAbsolute(path) ? relative(project.root, path) : path;
  return inside.split(sep)[0] === ".." || isAbsolute(inside) ? path : inside.split(sep).join("/");
}

/** The memories with these names, or all of them for none. */
export function selectMemories(memories: TriggerMemory[], names: readonly string[] = []): TriggerMemory[] {
  const known = memories.map(({ name }) => name);
  const missing = names.find((name) => !known.includes(name));
  if (missing === undefined) return names.length === 0 ? memories : memories.filter(({ name }) => names.includes(name));
  const near = nearestNames(missing, known);
  const hint = near.length > 0 ? `Did you mean ${near.join(", ")}?` : "`mem triggers list` shows them all.";
  throw new MemError("invalid_argument", `There is no trigger memory named "${missing}". ${hint}`);
}

async function loadAll(context: Context): Promise<LoadedTriggers> {
  const { storage } = context;
  const config = await loadConfig(storage);
  const listing = config?.flags.enableMemories ? await createMemoryStore({ storage, config }).list() : undefined;
  const loaded = await loadTriggers({ open: createFsStorage, ...placesOf(context), memories: listing?.memories });
  return { ...loaded, diagnostics: [...loaded.diagnostics, ...(listing?.diagnostics ?? [])] };
}

async function loadStore(context: Context, kind: StoreKind): Promise<LoadedTriggers> {
  const found = await findTriggerStores({ open: createFsStorage, ...placesOf(context) });
  const stores = found.stores.filter((store) => store.kind === kind);
  if (stores.length === 0) {
    throw new MemError(
      "invalid_argument",
      `There is no ${kind} store. Make one with \`mem triggers init --store ${kind}\`.`,
    );
  }
  return { stores, ...(await readTriggerStores(stores)) };
}
