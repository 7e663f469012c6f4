import { type Config, MemError, type Storage } from "@mem/core";
import { baseName, folderOf, isInside, normalizeText } from "@mem/core/internal";
import type { WorkFile } from "../work-file.js";
import { checkItemSize, readWorkItem, type WorkItem } from "./read-item.js";

interface ItemOptions {
  files?: readonly WorkFile[];
  path?: string | readonly string[];
  storage?: Storage;
  source?: string;
}

/** The work item, from text that was passed in or from the storage. */
export async function openWorkItem({ files, path, storage, source }: ItemOptions, config: Config): Promise<WorkItem> {
  const paths = [path ?? []].flat();
  if (files && paths.length === 0) return itemFromText(files, source);
  if (files || !storage || paths.length === 0) {
    throw new MemError(
      "invalid_argument",
      "extract needs either files: [{ path, text }], or a storage and the path of a work item.",
    );
  }
  const item = await readWorkItem(storage, config, paths);
  return { ...item, id: source ?? item.id };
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
  checkItemSize(
    files.length,
    files.reduce((size, { text }) => size + text.length, 0),
    id,
  );
  return {
    id,
    paths: [],
    files: files.map(({ path, text }) => ({ path, text: normalizeText(text) })),
    diagnostics: [],
  };
}
