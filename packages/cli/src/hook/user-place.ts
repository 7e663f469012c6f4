import { closeSync, lstatSync, mkdirSync, openSync, renameSync, unlinkSync } from "node:fs";
import { dirname } from "node:path";
import type { Storage } from "@mem/core";
import { MemError } from "@mem/core/internal";
import type { Place } from "@mem/hooks/internal";
import { codeOf, openIfPresent, readIfPresent, writeAll } from "./descriptors.js";
import { openLocalPlace } from "./local-place.js";

type Change = Parameters<Storage["update"]>[1];

/** A holder needs under a millisecond, so one that has had this long was killed. */
const ABANDONED_AFTER_MS = 2000;

/** The user's state or cache folder. Without a home folder nothing is remembered, and memories still fire and block. */
export function openUserPlace(root: string | undefined): Place {
  if (root === undefined) {
    const refuse = (): Promise<never> => Promise.reject(new MemError("no_home", "Set the HOME environment variable."));
    return { read: async () => undefined, list: async () => [], update: refuse, append: refuse, move: refuse };
  }
  const place = openLocalPlace({ root, durable: false, followLinks: true });
  const readOwn = (path: string): Uint8Array | undefined => readIfPresent(`${root}/${path}`);
  const own: Partial<Place> = {
    // We name everything under hooks/, and no repository can put a link there, so the storage's checks can be spared.
    read: async (path, options) => (path.startsWith("hooks/") && !options ? readOwn(path) : place.read(path, options)),
    readInParts: (path) => openIfPresent(`${root}/${path}`),
    update: (path, change) =>
      path.startsWith("hooks/") && path.includes("/sessions/")
        ? updateSessionFile(`${root}/${path}`, change)
        : place.update(path, change),
  };
  return Object.assign(Object.create(place), own);
}

/**
 * Locks as git does: the new content is written to a file that only one process can create, then renamed.
 * The storage's own lock makes and removes two folders, which was a quarter of a firing hook's time.
 */
async function updateSessionFile(file: string, change: Change): Promise<void> {
  const lock = `${file}.lock`;
  let descriptor = claim(lock);
  while (descriptor === undefined) {
    await new Promise((resolve) => setTimeout(resolve, Math.random() * 10));
    descriptor = claim(lock);
  }
  try {
    let next: Uint8Array | undefined;
    try {
      next = change(readIfPresent(file));
      if (next) writeAll(descriptor, next);
    } finally {
      closeSync(descriptor);
    }
    if (next) return renameSync(lock, file);
    remove(file);
  } catch (error) {
    remove(lock);
    throw error;
  }
  remove(lock);
}

function claim(lock: string): number | undefined {
  try {
    return openSync(lock, "wx", 0o600);
  } catch (error) {
    if (codeOf(error) === "ENOENT") {
      mkdirSync(dirname(lock), { recursive: true });
      return claim(lock);
    }
    if (codeOf(error) !== "EEXIST") throw error;
    const stats = lstatSync(lock, { throwIfNoEntry: false });
    if (stats && Math.abs(Date.now() - stats.mtimeMs) > ABANDONED_AFTER_MS) remove(lock);
    return undefined;
  }
}

function remove(file: string): void {
  try {
    unlinkSync(file);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}
