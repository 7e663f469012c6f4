import type { MemorySettings } from "../config/config.js";
import { MemError } from "../errors.js";
import type { FileChange } from "../files/plan.js";
import { readText } from "../files/text-files.js";
import { baseName, joinPath } from "../storage/paths.js";
import type { Storage } from "../storage/storage.js";
import { editFrontMatter } from "../yaml/front-matter.js";
import { RawYaml } from "../yaml/write.js";
import { checkWritable, cleanPatch } from "./check-input.js";
import { checkTriggerFields } from "./check-triggers.js";
import { composeMemory } from "./compose-memory.js";
import { memoryPath, scopeOf, slugOf, trackerPath } from "./layout.js";
import type { Memory, MemoryInput, MemoryPatch } from "./memory.js";
import { type MemoryFiles, memoryNotFound } from "./memory-files.js";
import { readMemory } from "./parse-memory.js";

/** One thing to do to the memories. `keepOriginal` first copies the old text to `compressionSourceArchive`. */
export type MemoryOperation =
  | { action: "create"; input: MemoryInput }
  | { action: "update"; slug: string; patch: MemoryPatch; keepOriginal?: boolean }
  | { action: "forget"; slug: string; keepOriginal?: boolean };

/** What some operations would do. It is plain data, and making it writes nothing. */
export interface MemoryPlan {
  /** One for each operation, in order. */
  results: {
    slug: string;
    /** The memory as it will be. Absent when it is forgotten. */
    memory?: Memory;
    /** Where the old text is kept, with `keepOriginal`. */
    originalPath?: string;
  }[];
  changes: FileChange[];
}

interface Context {
  storage: Storage;
  settings: MemorySettings;
  files: MemoryFiles;
  today: string;
}

type Result = MemoryPlan["results"][number];

/** Plans the file changes for these operations, in order. Later operations see the effect of earlier ones. */
export async function planChanges(operations: readonly MemoryOperation[], context: Context): Promise<MemoryPlan> {
  const { storage, settings, files, today } = context;
  const { agentMemoriesDir, compressionSourceArchive } = settings.storage;
  const changes: FileChange[] = [];
  const plannedTexts = new Map<string, string | undefined>();
  const plannedPaths = new Map<string, string[]>();
  const paths = (await files.entries()).map(({ path }) => path);
  for (const path of paths) plannedPaths.set(slugOf(path), [...(plannedPaths.get(slugOf(path)) ?? []), path]);
  const creates = operations.some(({ action }) => action === "create");
  const taken = {
    slugs: new Set(paths.map((path) => slugOf(path).toLowerCase())),
    ids: new Set(creates ? (await files.load()).memories.map(({ id }) => id) : []),
  };

  const textOf = async (path: string) => (plannedTexts.has(path) ? plannedTexts.get(path) : readText(storage, path));

  function add(change: FileChange): void {
    changes.push(change);
    plannedTexts.set(change.path, change.action === "write" ? change.after : undefined);
    if (change.action === "move") plannedTexts.set(change.to, change.before);
  }

  async function open(slugOrId: string): Promise<{ slug: string; found: { path: string; text: string }[] }> {
    const slug = plannedPaths.has(slugOrId) ? slugOrId : slugOf((await files.locate(slugOrId))[0]);
    const found: { path: string; text: string }[] = [];
    for (const path of plannedPaths.get(slug) ?? []) {
      checkWritable(scopeOf(path, agentMemoriesDir), settings);
      const text = await textOf(path);
      if (text !== undefined) found.push({ path, text });
    }
    if (found.length === 0) throw memoryNotFound(slugOrId, []);
    // Files of one slug in two folders are different memories. Only a plain file and its compressed twin go together.
    const stem = (path: string): string => path.replace(/\.crux(\.md)$/i, "$1");
    return { slug, found: found.filter(({ path }) => stem(path) === stem(found[0]?.path ?? "")) };
  }

  async function keep(path: string, text: string): Promise<string> {
    for (let copy = 1; ; copy++) {
      const folder = today.replaceAll("-", "") + (copy > 1 ? `-${copy}` : "");
      const archivePath = joinPath(compressionSourceArchive, folder, baseName(path));
      const existing = await textOf(archivePath);
      if (existing === undefined) add({ action: "write", path: archivePath, before: null, after: text });
      if (existing === undefined || existing === text) return archivePath;
    }
  }

  function create(input: MemoryInput): Result {
    const { path, text } = composeMemory(input, { settings, today, taken });
    add({ action: "write", path, before: null, after: text });
    const memory = readMemory(text, path, agentMemoriesDir);
    plannedPaths.set(memory.slug, [path]);
    return { slug: memory.slug, memory };
  }

  async function update(slugOrId: string, patch: MemoryPatch, keepOriginal = false): Promise<Result> {
    const { slug, found } = await open(slugOrId);
    const { body, scope: newScope, fields, ...own } = cleanPatch(patch, settings);
    const result: Result = { slug };
    const newPaths: string[] = [];
    for (const { path, text } of found) {
      const old = readMemory(text, path, agentMemoriesDir);
      const { type = old.type } = own;
      const scope = newScope ?? old.scope;
      checkWritable(scope, settings);
      checkTriggerFields({ ...old.fields, ...fields }, old.fields);
      const to =
        type === old.type && scope === old.scope ? path : memoryPath(settings.storage, { ...old, type, scope });
      const wanted = result.memory ? { type } : { ...own, ...fields };
      const edited = editFrontMatter(text, path, wanted, result.memory ? undefined : body);
      const after = edited === text ? text : editFrontMatter(edited, path, { modified: new RawYaml(today) });
      if (keepOriginal && !result.memory && after !== text) result.originalPath = await keep(path, text);
      if (after !== text) add({ action: "write", path, before: text, after });
      if (to !== path) add({ action: "move", path, to, before: after });
      result.memory ??= readMemory(after, to, agentMemoriesDir);
      newPaths.push(to);
    }
    plannedPaths.set(slug, newPaths);
    return result;
  }

  async function forget(slugOrId: string, keepOriginal = false): Promise<Result> {
    const { slug, found } = await open(slugOrId);
    const result: Result = { slug };
    for (const { path, text } of found) {
      const originalPath = keepOriginal ? await keep(path, text) : undefined;
      if (originalPath) result.originalPath ??= originalPath;
    }
    // The tracker goes first: after a crash the memory is still there to be forgotten again.
    const tracker = trackerPath(settings, slug);
    const trackerText = plannedPaths.get(slug)?.length === found.length ? await textOf(tracker) : undefined;
    if (trackerText !== undefined) add({ action: "delete", path: tracker, before: trackerText });
    for (const { path, text } of found.toReversed()) add({ action: "delete", path, before: text });
    return result;
  }

  const results: Result[] = [];
  for (const operation of operations) {
    if (operation.action === "create") results.push(create(operation.input));
    else if (operation.action === "update")
      results.push(await update(operation.slug, operation.patch, operation.keepOriginal));
    else if (operation.action === "forget") results.push(await forget(operation.slug, operation.keepOriginal));
    else throw new MemError("invalid_argument", 'The action of an operation must be "create", "update" or "forget".');
  }
  return { results, changes };
}
