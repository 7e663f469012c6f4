import { MemError } from "../errors.js";
import { readAhead } from "../storage/batch.js";
import type { Storage, StorageEntry } from "../storage/storage.js";
import { checkSize } from "./encoding.js";
import { readText } from "./text-files.js";

/** Some files of a listing, and how to read one. `kind` tells these readings from any other of the same files. */
export interface Listed<T> {
  kind: string;
  storage: Storage;
  entries: readonly StorageEntry[];
  /** Gives plain JSON data, which callers then share and must not change. */
  parse(text: string, path: string): T;
}

/** For each file that is still there, in order: what it holds, or why it could not be read. */
export type ParseListed = <T>(
  listed: Listed<T>,
) => Promise<({ path: string; value: T } | { path: string; error: unknown })[]>;

/** Reads and parses every file. */
export const parseListed: ParseListed = async ({ storage, entries, parse }) => {
  const source = await readAhead(storage, entries);
  const results = [];
  for (const { path, size } of entries) {
    try {
      checkSize(size, path);
      const text = await readText(source, path);
      if (text !== undefined) results.push({ path, value: parse(text, path) });
    } catch (error) {
      results.push({ path, error });
      // A lost connection would fail every other file too, and slowly.
      if (MemError.is(error) && error.code.startsWith("storage_") && error.file === undefined) break;
    }
  }
  return results;
};
