import type { Config, Storage } from "@mem/core";
import { baseName, folderOf, isInside } from "@mem/core/internal";

/** A work item that was found in a work folder. */
export interface WorkItemLocation {
  /** The folder's name, or what the item's file names share. */
  id: string;
  /** One folder, or the files of an item that has no folder of its own. */
  paths: string[];
}

const SUMMARY_NAME = /^dream-.*\.md$/i;
const CODEV_STAGE = /(?:^|\/)(?:specs|plans|reviews)$/;

export function workDirsOf(config: Config): string[] {
  return [...new Set([config.cruxMemories.dream.workDir, ...config.extract.workDirs])];
}

export function isSummaryPath(path: string): boolean {
  return SUMMARY_NAME.test(baseName(path));
}

export async function listWorkItems(storage: Storage, config: Config): Promise<WorkItemLocation[]> {
  const workDirs = workDirsOf(config);
  const listings = await Promise.all(workDirs.map((folder) => storage.list(folder, { recursive: true })));
  const paths = [...new Set(listings.flat().map(({ path }) => path))].filter((path) => /\.md$/i.test(path));
  const foldersWithFiles = new Set(paths.map(folderOf));
  const items = new Map<string, WorkItemLocation>();
  for (const path of paths) {
    const workDir = workDirs.filter((folder) => isInside(folder, path)).sort((a, b) => b.length - a.length)[0] ?? "";
    const folder = itemFolder(workDir, path, foldersWithFiles);
    if (folder !== undefined) items.set(folder, { id: baseName(folder), paths: [folder] });
    else if (!isSummaryPath(path) && !/^(?:readme|index)\.md$/i.test(baseName(path))) {
      const id = idOfFile(path);
      const key = `${CODEV_STAGE.test(workDir) ? folderOf(workDir) : workDir}:${id}`;
      items.set(key, { id, paths: [...(items.get(key)?.paths ?? []), path] });
    }
  }
  return [...items.values()];
}

/** The id of the item that a file belongs to, in the layouts that keep every item in one folder. */
export function idOfFile(path: string): string {
  const name = baseName(path).replace(/\.[^.]+$/, "");
  const epic = /^(\d+)-\d+[a-z]?-|^epic-(\d+)-retro/i.exec(name);
  if (epic) return `epic-${epic[1] ?? epic[2]}`;
  return /^([a-z]+-\d+)(?:\.\d+)* - /i.exec(name)?.[1]?.toLowerCase() ?? name;
}

/** The highest folder below the work folder that holds files. One such as `archive/` only groups items. */
function itemFolder(workDir: string, path: string, foldersWithFiles: Set<string>): string | undefined {
  let found: string | undefined;
  for (let folder = folderOf(path); folder !== workDir && folder !== ""; folder = folderOf(folder)) {
    if (foldersWithFiles.has(folder)) found = folder;
  }
  return found;
}
