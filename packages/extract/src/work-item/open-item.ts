import { type Config, MemError } from "@mem/core";
import { baseName, folderOf, isInside, normalizeText } from "@mem/core/internal";
import type { ExtractOptions } from "../extract-options.js";
import type { WorkFile } from "../work-file.js";
import { findFinishedWork } from "./find-finished.js";
import { listWorkItems, type WorkItemLocation } from "./list-items.js";
import { checkItemSize, readWorkItem, resolvePaths, type WorkItem } from "./read-item.js";

export interface UnreadItem {
  id: string;
  read(): Promise<WorkItem>;
}

/** The work items that the options name: text that was passed in, or items in the storage. */
export async function findWorkItems(options: ExtractOptions, config: Config): Promise<UnreadItem[]> {
  const { files, storage, source, finished } = options;
  const typed = [options.path ?? []].flat();
  if (files && typed.length === 0 && !finished) return [{ id: "", read: async () => itemFromText(files, source) }];
  if (files || !storage || typed.length > 0 === Boolean(finished)) {
    throw new MemError(
      "invalid_argument",
      "extract needs either files: [{ path, text }], or a storage with the path of a work item or with finished.",
    );
  }
  const known = await listWorkItems(storage, config);
  const read = (paths: readonly string[]): Promise<WorkItem> => readWorkItem(storage, config, paths, known);
  const named = await resolvePaths(storage, config, typed);
  // A caller who gives the paths one name means them as one item.
  if (source && !finished) return [{ id: source, read: async () => ({ ...(await read(named)), id: source }) }];
  const due = { latest: known.length, unworded: finished === true };
  const items = finished ? await findFinishedWork(storage, config, due) : groupByItem(named, known);
  return items.map(({ id, paths }) => ({ id, read: () => read(paths) }));
}

/** A folder such as `archive/` stands for the items in it. */
function groupByItem(paths: readonly string[], known: readonly WorkItemLocation[]): WorkItemLocation[] {
  const groups = new Map<unknown, WorkItemLocation>();
  for (const path of paths) {
    const holder = known.find((item) => item.paths.some((own) => own === path || isInside(own, path)));
    const held = holder ? [] : known.filter((item) => item.paths.every((own) => isInside(path, own)));
    for (const item of held) groups.set(item, item);
    // A file that is no item, such as a state file in a flat folder, goes with the item named before it.
    const key = holder ?? (/\.\w+$/.test(path) ? [...groups.keys()].at(-1) : undefined) ?? path;
    const group = groups.get(key) ?? { id: holder?.id ?? baseName(path), paths: [] };
    if (held.length === 0) groups.set(key, { ...group, paths: [...group.paths, path] });
  }
  return [...groups.values()];
}

function itemFromText(files: readonly WorkFile[], source: string | undefined): WorkItem {
  if (
    !Array.isArray(files) ||
    !files.every((file) => typeof file?.path === "string" && typeof file.text === "string")
  ) {
    throw new MemError("invalid_argument", "files must be a list of { path, text }, both strings.");
  }
  let folder = folderOf(files[0]?.path ?? "");
  while (!files.every(({ path }) => isInside(folder, path)) && folder !== "") folder = folderOf(folder);
  const id = source ?? (baseName(folder) || "adhoc");
  const size = files.reduce((sum, { text }) => sum + text.length, 0);
  checkItemSize(files.length, size, id);
  const clean = files.map(({ path, text }) => ({ path, text: normalizeText(text) }));
  return { id, paths: [], files: clean, diagnostics: [] };
}
