import { basename, dirname, join } from "node:path";
import type { FileChange } from "@mem/core";
import {
  applyChanges,
  checkTriggerFields,
  joinPath,
  MemError,
  maskSecrets,
  messageOf,
  readText,
} from "@mem/core/internal";
import { formatTriggerMemory } from "../../files/format-trigger-memory.js";
import type { TriggerStore } from "../../stores/load-triggers.js";
import { isTriggerFile } from "../../stores/locations.js";
import { eventsOf } from "../../when/conditions.js";
import { fromManifest } from "../manifest/convert.js";
import { lintManifest } from "../manifest/lint-manifest.js";
import { type ManifestMemory, readManifest } from "../manifest/manifest.js";
import { readInstalled, storesOfKind } from "./installed.js";

/** Options of `Crystallizer.planWrite`. */
export interface WriteOptions {
  /** The kind of store. Default: the first in load order. */
  store?: string;
  /** The names that may replace an existing memory, or `true` for all. Default: none. */
  force?: boolean | readonly string[];
}

/** What a write did. Paths are absolute. */
export interface WriteResult {
  store: string;
  storeDir: string;
  written: { name: string; path: string }[];
  skipped: { name: string; reason: string; path: string }[];
  errors: { name: string; reason: string }[];
}

/** What a write would do. Each change is relative to the storage of the store that `path` is in. */
export interface WritePlan extends Omit<WriteResult, "written"> {
  writes: { name: string; path: string; change: FileChange }[];
}

const KEBAB_CASE = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;
const LONGEST_NAME = 120;

/** A lint error blocks every write. A memory that is incomplete, or exists, leaves the others to be written. */
export async function planWrite(
  allStores: readonly TriggerStore[],
  input: unknown,
  { store, force = false }: WriteOptions = {},
): Promise<WritePlan> {
  const { memories } = readManifest(input);
  const stores = storesOfKind(allStores, store);
  const plan: WritePlan = { store: stores[0].kind, storeDir: stores[0].dir, writes: [], skipped: [], errors: [] };
  const { errors } = lintManifest({ memories });
  if (errors.length > 0) {
    return {
      ...plan,
      errors: errors.map(({ memory = "", rule, message }) => ({ name: memory, reason: `${rule}: ${message}` })),
    };
  }
  const installed = new Map((await readInstalled(stores)).memories.map(({ name, path }) => [name, path]));
  const seen = new Set<string>();
  for (const memory of memories) {
    const { name } = memory;
    try {
      if (seen.has(name)) throw invalid("the manifest holds this name twice. Rename or merge one.");
      seen.add(name);
      const text = formatMemory(memory);
      const { path, place, before } = await findFile(stores, installed.get(name), name);
      if (before !== null && force !== true && !(force || []).includes(name)) {
        plan.skipped.push({ name, reason: "exists", path });
      } else {
        const after = before === null ? text : text.replace("\n", () => `\n${commentsOf(before)}`);
        plan.writes.push({ name, path, change: { action: "write", path: place, before, after } });
      }
    } catch (error) {
      plan.errors.push({ name, reason: messageOf(error) });
    }
  }
  return plan;
}

/** Each file stands alone, so one that fails, or was edited since the plan, costs only its own error. */
export async function applyWrite(stores: readonly TriggerStore[], plan: WritePlan): Promise<WriteResult> {
  const { store, storeDir, skipped, writes } = plan;
  const result: WriteResult = { store, storeDir, written: [], skipped, errors: [...plan.errors] };
  for (const { name, path, change } of writes) {
    try {
      const home = stores.find(({ dir }) => dir === dirname(path));
      if (!home) throw invalid(`${path} is in none of the stores. Plan the write again.`);
      await applyChanges(home.storage, [change]);
      result.written.push({ name, path });
    } catch (error) {
      result.errors.push({ name, reason: messageOf(error) });
    }
  }
  return result;
}

function formatMemory(given: ManifestMemory): string {
  const { name, description, body } = given;
  if (name.length > LONGEST_NAME || !KEBAB_CASE.test(name)) {
    throw invalid(`the name must be kebab-case, such as no-force-push, and at most ${LONGEST_NAME} characters.`);
  }
  if (!isTriggerFile(`${name}.md`)) throw invalid("a store does not load a file of this name. Choose another.");
  if (description.trim() === "" || body.trim() === "") throw invalid("it needs a description and a body.");
  const { memory, diagnostics } = fromManifest(given);
  const refused = diagnostics.find(({ code }) => code === "invalid_field" || code === "unknown_field");
  if (refused) throw invalid(refused.message.replace(/ It is ignored\.$/, ""));
  if (eventsOf(memory).length === 0) throw invalid("it needs a when, or at least one event, such as PreToolUse.");
  checkTriggerFields(given);
  return formatTriggerMemory({
    ...memory,
    description: maskSecrets(description),
    body: maskSecrets(body),
    examplesFire: memory.examplesFire.map(maskSecrets),
    examplesSilent: memory.examplesSilent.map(maskSecrets),
  });
}

/** The file that holds the memory now, under any file name and in either location, else the one that it would get. */
async function findFile(
  stores: readonly [TriggerStore, ...TriggerStore[]],
  known: string | undefined,
  name: string,
): Promise<{ path: string; place: string; before: string | null }> {
  const file = known === undefined ? `${name}.md` : basename(known);
  const placeIn = ({ dir, folder }: TriggerStore) => ({ path: join(dir, file), place: joinPath(folder, file) });
  for (const store of stores.filter(({ dir }) => known === undefined || dir === dirname(known))) {
    const before = await readText(store.storage, placeIn(store).place);
    if (before !== undefined) return { ...placeIn(store), before };
  }
  return { ...placeIn(stores[0]), before: null };
}

/** The comment lines of a file's front matter, which outlive a rewrite. */
function commentsOf(text: string): string {
  const end = text.trimStart().startsWith("---") ? text.trimStart().indexOf("\n---") : -1;
  const lines = text.trimStart().slice(0, Math.max(0, end)).split("\n");
  return lines.map((line) => (line.startsWith("#") ? `${line}\n` : "")).join("");
}

function invalid(message: string): MemError {
  return new MemError("invalid_input", message);
}
