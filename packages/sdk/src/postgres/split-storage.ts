import { type BatchResult, MemError, type Storage, type StorageEntry } from "@mem/core";
import { compareText, isInside, normalizeFolder } from "@mem/core/internal";

/** One storage of two: the files and folders in `paths` are those of `store`, and all others those of `disk`. */
export function splitStorage(disk: Storage, store: Storage, paths: readonly string[]): Storage {
  const roots = paths.map(normalizeFolder);
  const isStored = (path: string): boolean => {
    const normal = normalizeFolder(path);
    return roots.some((root) => root === normal || isInside(root, normal));
  };
  const placeOf = (path: string): Storage => (isStored(path) ? store : disk);
  const reachesStore = (folder: string): boolean =>
    isStored(folder) || roots.some((root) => isInside(normalizeFolder(folder), root));

  async function withDisk(stored: StorageEntry[], folder: string, recursive?: boolean): Promise<StorageEntry[]> {
    const local = isStored(folder) ? [] : await disk.list(folder, { recursive });
    return [...stored.filter(({ path }) => isStored(path)), ...local.filter(({ path }) => !isStored(path))].sort(
      (a, b) => compareText(a.path, b.path),
    );
  }

  const readMany = store.readMany?.bind(store);
  return {
    read: async (path, options) => placeOf(path).read(path, options),
    list: async (prefix, options) =>
      withDisk(reachesStore(prefix) ? await store.list(prefix, options) : [], prefix, options?.recursive),
    update: async (path, change) => placeOf(path).update(path, change),
    append: async (path, line) => placeOf(path).append(path, line),
    async move(from, to) {
      if (placeOf(from) === placeOf(to)) return placeOf(from).move(from, to);
      throw new MemError("invalid_path", `Cannot move ${from} to ${to}: one is in PostgreSQL and the other on disk.`);
    },
    ...(readMany && {
      async readMany({ files, folders }) {
        const stored = await readMany({ files: files.filter(isStored), folders: folders.filter(reachesStore) });
        const found: BatchResult = { files: [], folders: [] };
        let [file, folder] = [0, 0];
        for (const path of files) found.files.push(isStored(path) ? stored.files[file++] : await disk.read(path));
        for (const path of folders)
          found.folders.push(await withDisk(reachesStore(path) ? (stored.folders[folder++] ?? []) : [], path, true));
        return found;
      },
    }),
  };
}
