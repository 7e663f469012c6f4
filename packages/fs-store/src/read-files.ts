import type { Stats } from "node:fs";
import { join, sep } from "node:path";
import type { StorageEntry } from "@mem/core";
import { compareText, crc32, fileError } from "@mem/core/internal";
import { isAllowedTarget, type Root, realLocation } from "./confine.js";
import { errorCode, unlessMissing } from "./fs-errors.js";
import { LOCK_FOLDER } from "./lock.js";
import { fs } from "./node-fs.js";

/** No format of ours comes near this, and reading on would exhaust the memory before a caller could refuse. */
const LARGEST_READ = 256 * 1024 * 1024;
const BLOCK_BYTES = 64 * 1024;

/** The bytes of a regular file from `offset` on. */
export function readFrom(file: string, offset: number, path: string): Uint8Array | undefined {
  return withOpenFile(file, (descriptor, size) => {
    if (size - offset > LARGEST_READ) {
      throw fileError("file_too_large", path, `${size} bytes is over the limit of 256 MiB. Split or shorten it.`);
    }
    const bytes = new Uint8Array(Math.max(0, size - offset));
    let filled = 0;
    while (filled < bytes.length) {
      const count = fs.readSync(descriptor, bytes, filled, bytes.length - filled, offset + filled);
      if (count === 0) return bytes.slice(0, filled);
      filled += count;
    }
    return bytes;
  });
}

export function crcOfStart(file: string, length: number): number | undefined {
  return withOpenFile(file, (descriptor) => {
    const block = new Uint8Array(BLOCK_BYTES);
    let crc = 0;
    for (let at = 0; at < length; ) {
      const count = fs.readSync(descriptor, block, 0, Math.min(BLOCK_BYTES, length - at), at);
      if (count === 0) return undefined;
      crc = crc32(block.subarray(0, count), crc);
      at += count;
    }
    return crc;
  });
}

/** `undefined` unless it is a regular file. */
function withOpenFile<Result>(file: string, use: (descriptor: number, size: number) => Result): Result | undefined {
  if (isAbsent(file)) return undefined;
  // Opening a named pipe would otherwise wait for a writer.
  const descriptor = unlessMissing(() => fs.openSync(file, fs.constants.O_RDONLY | (fs.constants.O_NONBLOCK ?? 0)));
  if (descriptor === undefined) return undefined;
  try {
    const stats = fs.fstatSync(descriptor);
    return stats.isFile() ? use(descriptor, stats.size) : undefined;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Follows links that stay inside the root and leaves out the others. */
export function listFiles(root: Root, realFolder: string, prefix: string, recursive: boolean): StorageEntry[] {
  const entries: StorageEntry[] = [];
  const linkedFolders = new Set<string>();
  const pathPrefix = prefix === "" ? "" : `${prefix}/`;
  const literalPrefix = join(root.path, prefix) + sep;

  function visit(folder: string, below: string): void {
    for (const name of unlessMissing(() => fs.readdirSync(folder)) ?? []) {
      // A backslash is legal in a Linux file name, but no storage path can name such a file.
      if (name === LOCK_FOLDER || name.includes("\\")) continue;
      let real: string | undefined = folder + sep + name;
      let stats: Stats | undefined = fs.lstatSync(real, { throwIfNoEntry: false });
      if (stats?.isSymbolicLink()) {
        real = linkTarget(real);
        if (real === undefined || linkedFolders.has(real) || (folder + sep).startsWith(real + sep)) continue;
        stats = fs.statSync(real, { throwIfNoEntry: false });
        if (stats?.isDirectory()) linkedFolders.add(real);
      }
      if (stats?.isFile())
        entries.push(
          entryOf(pathPrefix + below.replaceAll(sep, "/") + name, stats, real !== literalPrefix + below + name),
        );
      else if (recursive && stats?.isDirectory() && name !== ".git") visit(real, below + name + sep);
    }
  }

  function linkTarget(link: string): string | undefined {
    try {
      const real = realLocation(link);
      return real !== undefined && isAllowedTarget(root, real) ? real : undefined;
    } catch (error) {
      if (errorCode(error) === "ELOOP" || errorCode(error) === "EACCES") return undefined;
      throw error;
    }
  }

  if (!isAbsent(realFolder)) visit(realFolder, "");
  return entries.sort((a, b) => compareText(a.path, b.path));
}

/** Cheaper than the exception of a failed read. A lack of permission still throws. */
function isAbsent(path: string): boolean {
  return !fs.existsSync(path) && unlessMissing(() => fs.lstatSync(path, { throwIfNoEntry: false })) === undefined;
}

function entryOf(path: string, { ino, size, mtimeMs, ctimeMs }: Stats, linked: boolean): StorageEntry {
  const entry = { path, stamp: `${ino}-${size}-${mtimeMs}-${ctimeMs}`, size, modifiedAt: new Date(mtimeMs) };
  return linked ? { ...entry, linked } : entry;
}
