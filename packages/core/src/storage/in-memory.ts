import {
  appendedBytes,
  checkedOffset,
  destinationExistsError,
  missingSourceError,
  normalizeMove,
  pathConflictError,
} from "./contract-checks.js";
import { compareText, folderOf, isInside, normalizeFolder, normalizePath } from "./paths.js";
import type { Storage } from "./storage.js";

interface StoredFile {
  /** Longer than `size` after appends, so that a growing log is not copied for every line. */
  buffer: Uint8Array;
  size: number;
  stamp: string;
  modifiedAt: number;
}

/**
 * A `Storage` that lives in this process. `files` maps paths to their first content.
 *
 * @example
 * ```ts
 * import { createInMemoryStorage, createMemoryStore } from "@mem/core";
 *
 * const store = createMemoryStore({ storage: createInMemoryStorage() }); // nothing reaches the disk
 * ```
 */
export function createInMemoryStorage(
  options: { files?: Readonly<Record<string, string | Uint8Array>> } = {},
): Storage {
  const files = new Map<string, StoredFile>();
  const fileCounts = new Map<string, number>();
  let writes = 0;

  function countInParents(path: string, step: number): void {
    for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) {
      const count = (fileCounts.get(folder) ?? 0) + step;
      if (count === 0) fileCounts.delete(folder);
      else fileCounts.set(folder, count);
    }
  }

  function checkWritable(path: string): void {
    if (fileCounts.has(path)) throw pathConflictError(path);
    for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) {
      if (files.has(folder)) throw pathConflictError(path);
    }
  }

  function put(path: string, buffer: Uint8Array, size = buffer.length, modifiedAt = Date.now()): void {
    if (!files.has(path)) {
      checkWritable(path);
      countInParents(path, 1);
    }
    files.set(path, { buffer, size, stamp: String(++writes), modifiedAt });
  }

  function remove(path: string): void {
    if (files.delete(path)) countInParents(path, -1);
  }

  function copyOf(path: string, offset = 0): Uint8Array | undefined {
    const file = files.get(path);
    return file?.buffer.slice(offset, file.size);
  }

  for (const [path, content] of Object.entries(options.files ?? {})) {
    put(normalizePath(path), typeof content === "string" ? new TextEncoder().encode(content) : new Uint8Array(content));
  }

  return {
    async read(path, { offset } = {}) {
      return copyOf(normalizePath(path), checkedOffset(offset));
    },

    async list(prefix, { recursive = false } = {}) {
      const folder = normalizeFolder(prefix);
      if (folder !== "" && !fileCounts.has(folder)) return [];
      return [...files]
        .filter(([path]) => (recursive ? isInside(folder, path) : folderOf(path) === folder))
        .sort(([a], [b]) => compareText(a, b))
        .map(([path, { stamp, size, modifiedAt }]) => ({ path, stamp, size, modifiedAt: new Date(modifiedAt) }));
    },

    async update(path, change) {
      const key = normalizePath(path);
      const next = change(copyOf(key));
      if (next === undefined) remove(key);
      else put(key, new Uint8Array(next));
    },

    async append(path, line) {
      const key = normalizePath(path);
      const { buffer, size } = files.get(key) ?? { buffer: new Uint8Array(), size: 0 };
      const added = appendedBytes(line, buffer[size - 1]);
      const grown = size + added.length <= buffer.length ? buffer : new Uint8Array(2 * (size + added.length));
      if (grown !== buffer) grown.set(buffer.subarray(0, size));
      grown.set(added, size);
      put(key, grown, size + added.length);
    },

    async move(from, to) {
      const [source, destination] = normalizeMove(from, to);
      const moving = [...files].filter(([path]) => path === source || isInside(source, path));
      if (moving.length === 0) throw missingSourceError(source);
      if (files.has(destination) || fileCounts.has(destination)) throw destinationExistsError(destination);
      checkWritable(destination);
      for (const [path, { buffer, size, modifiedAt }] of moving) {
        remove(path);
        put(destination + path.slice(source.length), buffer, size, modifiedAt);
      }
    },
  };
}
