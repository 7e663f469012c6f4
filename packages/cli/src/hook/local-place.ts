import { existsSync, lstatSync, readdirSync, realpathSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { Storage } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import type { Place } from "@mem/hooks/internal";

const NO_THROW = { throwIfNoEntry: false } as const;

/** `createFsStorage`, with short cuts for the two questions that every event asks: is it there, and has it changed? */
export function openLocalPlace({ root, durable }: { root: string; durable?: boolean }): Place {
  let opened: Storage | undefined;
  const storage = (): Storage => {
    opened ??= createFsStorage({ root, durable });
    return opened;
  };
  const exists = (path: string): boolean => existsSync(`${root}/${path}`);
  return {
    exists,
    // Most files that a hook looks for are absent, and the storage learns that from several exceptions.
    read: async (path, options) => (exists(path) ? storage().read(path, options) : undefined),
    list: (prefix, options) => storage().list(prefix, options),
    update: (path, change) => storage().update(path, change),
    append: (path, line) => storage().append(path, line),
    move: (from, to) => storage().move(from, to),
    fingerprint: (folder, recursive) => (exists(folder) ? fingerprint(join(root, folder), recursive) : ""),
  };
}

/** Sums the files' times as numbers, without a listing's strings and sorting. Links are left to the storage's rules. */
function fingerprint(top: string, recursive: boolean): string | undefined {
  if (realpathSync.native(top) !== top) return undefined;
  let [low, high] = [0, 0];
  const add = ({ ino, size, mtimeMs, ctimeMs }: Stats): void => {
    low = (Math.imul(low, 31) + ((ctimeMs * 1000) | 0) + size) | 0;
    high = (Math.imul(high, 37) + ((mtimeMs * 1000) | 0) + (ino | 0)) | 0;
  };
  // A folder's own times show that a file in it was added, removed or renamed.
  add(lstatSync(top));
  for (const folders = [top]; folders.length > 0; ) {
    const folder = `${folders.pop()}/`;
    for (const name of readdirSync(folder)) {
      const stats = lstatSync(folder + name, NO_THROW);
      if (!stats) continue;
      add(stats);
      if (stats.isFile()) continue;
      if (stats.isSymbolicLink()) return undefined;
      if (recursive && stats.isDirectory() && name !== ".git") folders.push(folder + name);
    }
  }
  return `${low}:${high}`;
}
