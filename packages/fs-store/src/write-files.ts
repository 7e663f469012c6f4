import {
  closeSync,
  copyFileSync,
  fchmodSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  futimesSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { appendedBytes } from "@mem/core/internal";
import { errorCode, unlessMissing } from "./fs-errors.js";
import { removeIfEmpty } from "./lock.js";

/** What a writer has while it holds the lock. */
export interface Writer {
  root: string;
  /** The lock's claim folder, where files are staged. */
  claim: string;
  durable: boolean;
}

export function replaceFile(writer: Writer, file: string, bytes: Uint8Array): void {
  const previous = unlessMissing(() => statSync(file));
  const staged = stagingPath(writer);
  const descriptor = openSync(staged, "wx");
  try {
    writeFileSync(descriptor, bytes);
    if (previous) {
      fchmodSync(descriptor, previous.mode);
      // File times tick in milliseconds and inodes are reused, so two quick writes could otherwise share a stamp.
      const seconds = Math.max(Date.now(), previous.mtimeMs + 0.01) / 1000;
      futimesSync(descriptor, seconds, seconds);
    }
    if (writer.durable) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  mkdirSync(dirname(file), { recursive: true });
  try {
    renameSync(staged, file);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    replaceAcrossMounts(staged, file);
  }
  syncFolder(writer, dirname(file));
}

export function deleteFile(writer: Writer, file: string): void {
  try {
    // Unlike unlinking, this fails if the claim was broken.
    renameSync(file, stagingPath(writer));
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    unlinkSync(file);
  }
  syncFolder(writer, dirname(file));
  pruneFolders(writer, dirname(file));
}

export function appendLine(writer: Writer, file: string, line: string): void {
  mkdirSync(dirname(file), { recursive: true });
  const descriptor = openSync(file, "a+");
  try {
    const { size } = fstatSync(descriptor);
    const last = new Uint8Array(Math.min(size, 1));
    if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
    try {
      writeFileSync(descriptor, appendedBytes(line, last[0]));
    } catch (error) {
      // A full disk can take half a line.
      ftruncateSync(descriptor, size);
      throw error;
    }
    if (writer.durable) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function moveEntry(writer: Writer, from: string, to: string): void {
  rmSync(to, { recursive: true, force: true });
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
  syncFolder(writer, dirname(to));
  pruneFolders(writer, dirname(from));
}

/** Whether this is a file, or a folder with anything but empty folders in it. */
export function holdsFiles(path: string): boolean {
  const stats = unlessMissing(() => statSync(path));
  if (!stats?.isDirectory()) return stats !== undefined;
  return readdirSync(path, { withFileTypes: true }).some(
    (entry) => !entry.isDirectory() || holdsFiles(join(path, entry.name)),
  );
}

function stagingPath({ claim }: Writer): string {
  // Keeps what a killed writer leaves behind out of `git status`.
  writeFileSync(join(claim, ".gitignore"), "*");
  return join(claim, "staged");
}

function replaceAcrossMounts(staged: string, file: string): void {
  const sibling = join(dirname(file), `.${basename(file)}.${basename(dirname(staged))}`);
  try {
    copyFileSync(staged, sibling);
    renameSync(sibling, file);
  } finally {
    rmSync(sibling, { force: true });
  }
}

function pruneFolders({ root }: Writer, start: string): void {
  let folder = start;
  while (folder !== root && removeIfEmpty(folder)) folder = dirname(folder);
}

function syncFolder({ durable }: Writer, folder: string): void {
  if (!durable || process.platform === "win32") return;
  const descriptor = openSync(folder, "r");
  try {
    fsyncSync(descriptor);
  } catch (error) {
    // Some network and container file systems cannot sync a folder.
    if (errorCode(error) !== "EINVAL" && errorCode(error) !== "ENOTSUP") throw error;
  } finally {
    closeSync(descriptor);
  }
}
