// Views that save round trips on a storage with `readMany`. Any other storage is used as it is.
import { MemError } from "../errors.js";
import { LIMITS } from "../limits.js";
import type { FastStorage } from "./on-disk.js";
import { folderOf, isInside, normalizeFolder, normalizePath } from "./paths.js";
import type { BatchRequest, Storage, StorageEntry } from "./storage.js";

/** A `Symbol.for` key, so that the copies of this file that some packages inline agree on it. */
const ORIGIN: unique symbol = Symbol.for("mem.storage.origin");
const MOST_BYTES_AT_ONCE = 32 * 1024 * 1024;

type Files = Map<string, Uint8Array | undefined>;

interface ReadSoFar {
  files: Files;
  listings: [folder: string, entries: StorageEntry[]][];
}

/** The storage behind a view. Caches and queues belong to it, since a view is soon thrown away. */
export function originOf(storage: Storage): Storage {
  return (storage as { [ORIGIN]?: Storage })[ORIGIN] ?? storage;
}

/** Fetches these files together, and gives a storage from which each is then read at no cost. */
export async function readAhead(
  storage: Storage,
  entries: readonly { path: string; size?: number }[],
): Promise<Storage> {
  if (!storage.readMany || entries.length < 2) return storage;
  const batches: string[][] = [];
  let bytes = Infinity;
  // A reader refuses a huge file by its listed size.
  for (const { path, size = 0 } of entries.filter(({ size = 0 }) => size <= LIMITS.textFileBytes)) {
    if (bytes + size > MOST_BYTES_AT_ONCE) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(path);
    bytes += size;
  }
  const fetched: Files = new Map();
  for (const files of batches) {
    const found = await storage.readMany({ files, folders: [] });
    for (const [i, path] of files.entries()) fetched.set(path, found.files[i]);
  }
  return viewOf(storage, () => fetched.clear(), {
    read: async (path, options) =>
      fetched.has(path) && !options?.offset ? fetched.get(path) : storage.read(path, options),
  });
}

/**
 * A view for one short operation. Its first read fetches all that is `expected`, and it answers from that until
 * something is written through it. It does not see what others write meanwhile, so call `refresh` before using it again.
 */
export function snapshot(storage: Storage, expected: BatchRequest): Storage & { refresh?(): void } {
  const readMany = storage.readMany?.bind(storage);
  if (!readMany) return storage;
  const files = expected.files.map(normalizePath);
  const folders = expected.folders.map(normalizeFolder);
  let seen: Promise<ReadSoFar> | undefined;

  async function fetchAll(): Promise<ReadSoFar> {
    const asked = { files, folders: [...folders] };
    // One folder that cannot be read, such as a link out of the project, must cost only those who ask for it.
    const found = await readMany?.(asked).catch((error) =>
      MemError.is(error) && (error.file !== undefined || error.code === "invalid_path")
        ? undefined
        : Promise.reject(error),
    );
    if (!found) return { files: new Map(), listings: [] };
    return {
      files: new Map(files.map((path, i) => [path, found.files[i]])),
      listings: asked.folders.map((folder, i) => [folder, found.folders[i] ?? []]),
    };
  }
  const look = (): Promise<ReadSoFar> => {
    seen ??= fetchAll();
    return seen;
  };
  const forget = (): void => {
    seen = undefined;
  };

  const view = viewOf(storage, forget, {
    async read(path, options) {
      const file = normalizePath(path);
      if (options?.offset || !files.includes(file)) return storage.read(path, options);
      const known = (await look()).files;
      if (!known.has(file)) return storage.read(path);
      const bytes = known.get(file);
      return bytes && new Uint8Array(bytes);
    },

    async list(prefix, { recursive = false } = {}) {
      const folder = normalizeFolder(prefix);
      const { listings } = await look();
      let entries = listings.find(([known]) => known === folder || isInside(known, folder))?.[1];
      if (!entries && !recursive) return storage.list(folder);
      if (!entries) {
        // A config may name other folders than the expected ones.
        entries = await storage.list(folder, { recursive });
        listings.push([folder, entries]);
        if (!folders.includes(folder)) folders.push(folder);
      }
      return entries.filter(({ path }) => (recursive ? isInside(folder, path) : folderOf(path) === folder));
    },
  });
  return Object.assign(view, { refresh: forget });
}

function viewOf(storage: Storage, onWrite: () => void, reads: Partial<Pick<Storage, "read" | "list">>): Storage {
  const view: Storage & { [ORIGIN]: Storage } = {
    [ORIGIN]: originOf(storage),
    read: (path, options) => storage.read(path, options),
    list: (prefix, options) => storage.list(prefix, options),
    readMany: storage.readMany?.bind(storage),
    update: (path, change) => storage.update(path, change).finally(onWrite),
    append: (path, line) => storage.append(path, line).finally(onWrite),
    move: (from, to) => storage.move(from, to).finally(onWrite),
    ...reads,
  };
  return view;
}

/** The same storage, shortcuts included, with some methods replaced. */
export function viewFor(storage: FastStorage, methods: Partial<FastStorage>): FastStorage {
  return Object.create(storage, Object.getOwnPropertyDescriptors({ ...methods, [ORIGIN]: originOf(storage) }));
}
