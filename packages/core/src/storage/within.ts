import { joinPath, normalizeFolder, normalizePath } from "./paths.js";
import type { Storage, StorageEntry } from "./storage.js";

/** A folder of a storage, as a storage of its own. */
export function within(storage: Storage, folder: string): Storage {
  const file = (path: string): string => joinPath(folder, normalizePath(path));
  const below = (path: string): string => joinPath(folder, normalizeFolder(path));
  const shortened = (entries: StorageEntry[]): StorageEntry[] =>
    entries.map((entry) => ({ ...entry, path: entry.path.slice(folder.length + 1) }));
  const readMany = storage.readMany?.bind(storage);
  return {
    read: async (path, options) => storage.read(file(path), options),
    list: async (prefix, options) => shortened(await storage.list(below(prefix), options)),
    update: async (path, change) => storage.update(file(path), change),
    append: async (path, line) => storage.append(file(path), line),
    move: async (from, to) => storage.move(file(from), file(to)),
    ...(readMany && {
      async readMany({ files, folders }) {
        const found = await readMany({ files: files.map(file), folders: folders.map(below) });
        return { files: found.files, folders: found.folders.map(shortened) };
      },
    }),
  };
}
