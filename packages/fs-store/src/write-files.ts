import { basename, dirname, join } from "node:path";
import { appendedBytes } from "@mem/core/internal";
import { errorCode, unlessMissing } from "./fs-errors.js";
import { removeIfEmpty } from "./lock.js";
import { fs } from "./node-fs.js";

/** What a writer has while it holds the lock. */
export interface Writer {
  root: string;
  /** The lock's claim folder, where files are staged. */
  claim: string;
  durable: boolean;
}

export function replaceFile(writer: Writer, file: string, bytes: Uint8Array): void {
  const previous = unlessMissing(() => fs.statSync(file, { throwIfNoEntry: false }));
  const staged = stagingPath(writer);
  const descriptor = fs.openSync(staged, "wx");
  try {
    fs.writeFileSync(descriptor, bytes);
    if (previous) {
      fs.fchmodSync(descriptor, previous.mode);
      // File times tick in milliseconds and inodes are reused, so two quick writes could otherwise share a stamp.
      const seconds = Math.max(Date.now(), previous.mtimeMs + 0.01) / 1000;
      fs.futimesSync(descriptor, seconds, seconds);
    }
    if (writer.durable) fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
  if (!previous) fs.mkdirSync(dirname(file), { recursive: true });
  try {
    fs.renameSync(staged, file);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    replaceAcrossMounts(staged, file);
  }
  syncFolder(writer, dirname(file));
}

export function deleteFile(writer: Writer, file: string): void {
  try {
    // Unlike unlinking, this fails if the claim was broken.
    fs.renameSync(file, stagingPath(writer));
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    fs.unlinkSync(file);
  }
  syncFolder(writer, dirname(file));
  pruneFolders(writer, dirname(file));
}

export function appendLine(writer: Writer, file: string, line: string): void {
  fs.mkdirSync(dirname(file), { recursive: true });
  const descriptor = fs.openSync(file, "a+");
  try {
    const { size } = fs.fstatSync(descriptor);
    const last = new Uint8Array(Math.min(size, 1));
    if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
    try {
      fs.writeFileSync(descriptor, appendedBytes(line, last[0]));
    } catch (error) {
      // A full disk can take half a line.
      fs.ftruncateSync(descriptor, size);
      throw error;
    }
    if (writer.durable) fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function moveEntry(writer: Writer, from: string, to: string): void {
  fs.rmSync(to, { recursive: true, force: true });
  fs.mkdirSync(dirname(to), { recursive: true });
  fs.renameSync(from, to);
  syncFolder(writer, dirname(to));
  pruneFolders(writer, dirname(from));
}

/** Whether this is a file, or a folder with anything but empty folders in it. */
export function holdsFiles(path: string): boolean {
  const stats = unlessMissing(() => fs.statSync(path));
  if (!stats?.isDirectory()) return stats !== undefined;
  return fs
    .readdirSync(path, { withFileTypes: true })
    .some((entry) => !entry.isDirectory() || holdsFiles(join(path, entry.name)));
}

function stagingPath({ claim }: Writer): string {
  // Git never lists a file of this name, so what a killed writer leaves behind stays out of `git status`.
  // A `.gitignore` beside it could itself be left half-written.
  return join(claim, ".git");
}

function replaceAcrossMounts(staged: string, file: string): void {
  const sibling = join(dirname(file), `.${basename(file)}.${basename(dirname(staged))}`);
  try {
    fs.copyFileSync(staged, sibling);
    fs.renameSync(sibling, file);
  } finally {
    fs.rmSync(sibling, { force: true });
  }
}

function pruneFolders({ root }: Writer, start: string): void {
  let folder = start;
  while (folder !== root && removeIfEmpty(folder)) folder = dirname(folder);
}

function syncFolder({ durable }: Writer, folder: string): void {
  if (!durable || process.platform === "win32") return;
  const descriptor = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(descriptor);
  } catch (error) {
    // Some network and container file systems cannot sync a folder.
    if (errorCode(error) !== "EINVAL" && errorCode(error) !== "ENOTSUP") throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}
