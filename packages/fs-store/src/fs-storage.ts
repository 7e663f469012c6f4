import { resolve } from "node:path";
import type { Storage } from "@mem/core";
import {
  appendedBytes,
  checkedOffset,
  destinationExistsError,
  MemError,
  missingSourceError,
  normalizeFolder,
  normalizeMove,
  normalizePath,
} from "@mem/core/internal";
import { confine, confineParent, locate, type Root, realLocation } from "./confine.js";
import { explained } from "./fs-errors.js";
import { withLock } from "./lock.js";
import { listFiles, readFrom } from "./read-files.js";
import { withShortcuts } from "./shortcuts.js";
import { appendLine, deleteFile, holdsFiles, moveEntry, replaceFile, type Writer } from "./write-files.js";

/** Options of `createFsStorage`. */
export interface FsStorageOptions {
  /** The folder, made on the first write. Processes exclude each other when they open the same root. */
  root: string;
  /** Flush each write to the disk, so that it outlasts a power cut. Turn it off for caches. Default: `true`. */
  durable?: boolean;
  /** Let symbolic links lead outside the folder. Set it only for the user's own, never for a repository. Default: `false`. */
  followLinks?: boolean;
}

/**
 * A `Storage` on a local folder. No path leads outside it, and by default no symbolic link does.
 *
 * @example
 * ```ts
 * import { createMemoryStore } from "@mem/core";
 * import { createFsStorage, findProject } from "@mem/fs-store";
 *
 * const storage = createFsStorage({ root: findProject(process.cwd()).root });
 * await createMemoryStore({ storage }).create({ type: "learning", title: "Run migrations first" });
 * ```
 */
export function createFsStorage({ root, durable = true, followLinks = false }: FsStorageOptions): Storage {
  if (typeof root !== "string" || root === "") {
    throw new MemError("invalid_argument", 'createFsStorage needs a folder, as in createFsStorage({ root: "." }).');
  }
  const absoluteRoot = resolve(root);
  let knownRoot: Root | undefined;
  const realRoot = (): Root => {
    knownRoot ??= { path: realLocation(absoluteRoot) ?? absoluteRoot, followLinks };
    return knownRoot;
  };

  // The system calls are synchronous: that holds the lock for the shortest time, and spares a hook the thread pool.
  function reading<T>(path: string, read: (real: string) => T): T {
    try {
      return read(followLinks ? locate(realRoot(), path) : confine(realRoot(), path));
    } catch (error) {
      throw explained(error, "read", path);
    }
  }

  async function writing(path: string, write: (writer: Writer, real: string) => void): Promise<void> {
    try {
      await withLock(realRoot().path, !durable, (claim) =>
        write({ root: realRoot().path, claim, durable }, confine(realRoot(), path)),
      );
    } catch (error) {
      throw explained(error, "write", path);
    }
  }

  const storage: Storage = {
    async read(path, { offset } = {}) {
      return reading(normalizePath(path), (file) => readFrom(file, checkedOffset(offset), path));
    },

    async list(prefix, { recursive = false } = {}) {
      const folder = normalizeFolder(prefix);
      return reading(folder, (real) => listFiles(realRoot(), real, folder, recursive));
    },

    async update(path, change) {
      await writing(normalizePath(path), (writer, file) => {
        const current = readFrom(file, 0, path);
        const next = change(current?.slice());
        if (next === undefined) {
          if (current) deleteFile(writer, confineParent(realRoot(), normalizePath(path)));
        } else if (!current || Buffer.compare(current, next) !== 0) {
          replaceFile(writer, file, next);
        }
      });
    },

    async append(path, line) {
      // Refuse a bad line before making its file.
      appendedBytes(line, undefined);
      await writing(normalizePath(path), (writer, file) => appendLine(writer, file, line));
    },

    async move(from, to) {
      const [source, destination] = normalizeMove(from, to);
      await writing(destination, (writer, realDestination) => {
        if (!holdsFiles(confine(realRoot(), source))) throw missingSourceError(source);
        if (holdsFiles(realDestination)) throw destinationExistsError(destination);
        moveEntry(writer, confineParent(realRoot(), source), realDestination);
      });
    },
  };
  return withShortcuts(storage, realRoot, { root: absoluteRoot, durable });
}
