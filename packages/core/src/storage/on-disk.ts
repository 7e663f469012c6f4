import { folderOf } from "./paths.js";
import type { Storage } from "./storage.js";

/** A storage that may be a folder on a disk, and then knows more than the contract asks. */
export interface FastStorage extends Storage {
  /** The folder, without links in its path. */
  root?: string;
  /** Whether there is a file or folder at this path. */
  exists?(path: string): boolean;
  /** Changes whenever this file, or a file in this folder, does. `undefined` leaves the question to `list`. */
  fingerprint?(path: string, recursive: boolean): string | undefined;
  /** The CRC-32 of a file's first bytes, without holding them in memory. `undefined` when it has fewer. */
  crcOfStart?(path: string, length: number): number | undefined;
  /** Replaces a file without the lock, so the last writer wins. A reader may find it missing, but never half written. */
  overwrite?(path: string, bytes: Uint8Array): void;
  /** Where an absolute path really is. One in another checkout of the same repository is given as it is in this one. */
  resolvePath?(path: string): string | undefined;
  /** The links in a folder that `list` leaves out, because they are broken or lead out of the root. */
  skippedLinks?(folder: string, recursive: boolean): string[];
}

/** Changes whenever the file does. Empty when there is none. */
export async function stampOf(place: FastStorage, path: string): Promise<string> {
  return (
    place.fingerprint?.(path, false) ??
    (await place.list(folderOf(path))).find((entry) => entry.path === path)?.stamp ??
    ""
  );
}

/** Writes a file of a cache, where what it held before does not matter. */
export async function overwrite(cache: FastStorage, path: string, bytes: Uint8Array): Promise<void> {
  if (cache.overwrite) cache.overwrite(path, bytes);
  else await cache.update(path, () => bytes);
}
