import { type Config, type Diagnostic, MemError, type Storage, type StorageEntry } from "@mem/core";
import {
  baseName,
  CONFIG_PATH,
  checkSize,
  folderOf,
  isInside,
  joinPath,
  normalizeFolder,
  readText,
  toDiagnostic,
} from "@mem/core/internal";
import type { WorkFile } from "../work-file.js";
import { idOfFile, isSummaryPath, listWorkItems, type WorkItemLocation, workDirsOf } from "./list-items.js";

export interface WorkItem {
  id: string;
  /** The folders and files that were named. Empty for an item that was passed as text. */
  paths: string[];
  /** With `\n` line ends. Earlier dream summaries are among them. */
  files: WorkFile[];
  /** Where its dream summary goes. */
  summaryFolder?: string;
  earliestChange?: Date;
  diagnostics: Diagnostic[];
}

const READABLE = /\.(?:md|mdx|markdown|txt|log|ya?ml|json)$/i;
const MAX_FILES = 5000;
const MAX_BYTES = 32 * 1024 * 1024;
const MOST_LISTED = 30;

/** Reads a folder or a list of files. `known` is every item of the project. */
export async function readWorkItem(
  storage: Storage,
  config: Config,
  resolved: readonly string[],
  known: readonly WorkItemLocation[],
): Promise<WorkItem> {
  const paths = [...new Set(resolved)];
  const entries = new Map<string, StorageEntry>();
  const folders: string[] = [];
  for (const path of paths) {
    const inside = await storage.list(path, { recursive: true });
    const named = inside.length > 0 ? [] : (await storage.list(folderOf(path))).filter((entry) => entry.path === path);
    if (inside.length + named.length === 0) {
      const problem = `No analyzable artifacts were found at ${path}: it is empty or does not exist.`;
      throw await refusal("work_item_not_found", problem, storage, config);
    }
    if (inside.length > 0) folders.push(path);
    const readable = inside.filter(
      ({ path }) => READABLE.test(path) || path.endsWith(config.cruxMemories.dream.stateFile),
    );
    for (const entry of [...readable, ...named]) entries.set(entry.path, entry);
  }

  const [first = ""] = paths;
  const ownFolder = paths.length === 1 && folders.length === 1 ? first : sharedItemFolder(known, paths);
  const id = ownFolder ? baseName(ownFolder) : folders.includes(first) ? baseName(first) : idOfFile(first);
  const times = [...entries.values()].map(({ modifiedAt }) => modifiedAt.getTime());
  // A flat folder belongs to another tool, which could take a summary for one of its own files.
  const summaryFolder = ownFolder ?? joinPath(config.cruxMemories.storage.archiveDir, id);
  for (const entry of await storage.list(summaryFolder)) {
    const isState = ownFolder !== undefined && entry.path === joinPath(ownFolder, config.cruxMemories.dream.stateFile);
    if (isSummaryPath(entry.path) || isState) entries.set(entry.path, entry);
  }
  const texts = await readFiles(storage, [...entries.values()], id);
  if (!ownFolder) texts.diagnostics.push(...leftOut(known, id, paths));
  return {
    id,
    paths,
    summaryFolder,
    earliestChange: times.length > 0 ? new Date(Math.min(...times)) : undefined,
    ...texts,
  };
}

/** The paths that were typed, or those of the item with such an id. Each must lie inside a work folder. */
export async function resolvePaths(storage: Storage, config: Config, typed: readonly string[]): Promise<string[]> {
  const workDirs = workDirsOf(config);
  const isAllowed = (path: string): boolean =>
    !workDirs.includes(path) && workDirs.some((folder) => isInside(folder, path));
  const resolved: string[] = [];
  for (const spelling of typed) {
    const path = insideRoot(spelling);
    if (path !== undefined && isAllowed(path)) {
      resolved.push(path);
      continue;
    }
    const [item, ...namesakes] = (await listWorkItems(storage, config)).filter(({ id }) => id === spelling);
    if (item && namesakes.length === 0) resolved.push(...item.paths);
    else {
      const problem = item
        ? `Several work items are called ${spelling}. Give the path of one.`
        : `${spelling || "."} is not a work item inside ${workDirs.join(", ")}. Further folders go in extract.workDirs in ${CONFIG_PATH}.`;
      throw await refusal("work_item_outside", problem, storage, config);
    }
  }
  return resolved;
}

function insideRoot(path: string): string | undefined {
  try {
    return normalizeFolder(path);
  } catch {
    return undefined;
  }
}

/** The item folder that all the named files are in, as after `specs/x/*.md`. */
function sharedItemFolder(known: readonly WorkItemLocation[], paths: string[]): string | undefined {
  const folders = known.flatMap((item) => item.paths);
  return folders.find((folder) => paths.every((path) => isInside(folder, path)));
}

/** In a flat folder it is easy to name a parent task or one story, and take it for the whole item. */
function leftOut(known: readonly WorkItemLocation[], id: string, paths: string[]): Diagnostic[] {
  const [file = ""] = paths;
  const item = known.find((found) => found.paths.includes(file));
  const missing = item?.paths.filter((path) => !paths.includes(path)).length ?? 0;
  if (!item || missing === 0) return [];
  const message = `${id} has ${item.paths.length} files, and this leaves out ${missing}. To read them all, name it by its id, ${id}.`;
  return [{ file, code: "partial_work_item", message }];
}

async function readFiles(
  storage: Storage,
  entries: StorageEntry[],
  id: string,
): Promise<Pick<WorkItem, "files" | "diagnostics">> {
  const files: WorkFile[] = [];
  const diagnostics: Diagnostic[] = [];
  let total = 0;
  for (const { path, size } of entries) {
    try {
      checkSize(size, path);
      total += size;
      checkItemSize(entries.length, total, id);
      files.push({ path, text: (await readText(storage, path)) ?? "" });
    } catch (error) {
      if (!MemError.is(error) || error.file !== path) throw error;
      diagnostics.push(toDiagnostic(path, error));
    }
  }
  return { files, diagnostics };
}

export function checkItemSize(files: number, size: number, id: string): void {
  if (files <= MAX_FILES && size <= MAX_BYTES) return;
  const message = `${id} is over the limit of ${MAX_FILES} files and ${MAX_BYTES / 2 ** 20} MiB for one work item. Name fewer files.`;
  throw new MemError("work_item_too_large", message);
}

async function refusal(code: string, problem: string, storage: Storage, config: Config): Promise<MemError> {
  return new MemError(code, `${problem}\n${await describeWorkItems(storage, config)}`);
}

/** What there is to extract from, for an error message. */
export async function describeWorkItems(storage: Storage, config: Config): Promise<string> {
  const items = await listWorkItems(storage, config);
  const lines = items.map(({ id, paths }) => `  ${paths.length === 1 ? paths[0] : `${id} (${paths.length} files)`}`);
  const shown = [
    ...lines.slice(-MOST_LISTED),
    ...(lines.length > MOST_LISTED ? [`  and ${lines.length - MOST_LISTED} more`] : []),
  ];
  return items.length > 0
    ? `Available:\n${shown.join("\n")}`
    : `There are no work items in ${workDirsOf(config).join(", ")}.`;
}
