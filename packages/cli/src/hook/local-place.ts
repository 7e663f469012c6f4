import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Storage } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import type { Place } from "@mem/hooks/internal";
import { fingerprint } from "./fingerprint.js";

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
