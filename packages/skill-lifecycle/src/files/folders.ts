import { MemError, type Storage } from "@mem/core";
import { compareText, fileError, SKILL_FOLDERS } from "@mem/core/internal";
import { shortSha256 } from "../hash.js";
import { ATTEMPTS } from "../workspace.js";

const STAGING = SKILL_FOLDERS.staging;
const TRASH = `${STAGING}/trash`;
const IGNORE_FILE = `${STAGING}/.gitignore`;
const MAX_FILES = 1000;
const MAX_BYTES = 64 * 1024 * 1024;

/** A folder's files, by their paths inside it. */
export type Files = Map<string, Uint8Array>;

export async function readFolder(storage: Storage, folder: string): Promise<Files> {
  const entries = await storage.list(folder, { recursive: true });
  if (entries.length > MAX_FILES || entries.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) {
    throw fileError("skill_too_large", folder, `a skill holds at most ${MAX_FILES} files and 64 MiB. Move some out.`);
  }
  const files: Files = new Map();
  for (const { path } of entries) {
    const bytes = await storage.read(path);
    if (bytes) files.set(path.slice(folder.length + 1), bytes);
  }
  return files;
}

export async function holdsFiles(storage: Storage, folder: string): Promise<boolean> {
  return (await storage.list(folder, { recursive: true })).length > 0;
}

/**
 * Copy, verify, move: the folder appears whole or not at all. Returns `false` if it was there already, or is no
 * longer wanted. Each attempt copies to a folder of its own, so that nobody else can add to it after it was
 * verified. Whoever finds the destination filled removes the other attempts, a crashed one included.
 */
export async function installFolder(
  storage: Storage,
  destination: string,
  files: Files,
  stillWanted: () => Promise<boolean> = async () => true,
): Promise<boolean> {
  const digest = digestOf(files);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const staged = `${stagingFor(destination)}/${crypto.randomUUID()}`;
    if (await holdsFiles(storage, destination)) {
      await discardFolder(storage, stagingFor(destination));
      return false;
    }
    await hideStaging(storage);
    for (const [path, bytes] of files) await storage.update(`${staged}/${path}`, () => bytes);
    const verified = digestOf(await readFolder(storage, staged)) === digest;
    if (!(await stillWanted())) {
      await discardFolder(storage, staged);
      return false;
    }
    if (verified && (await moveFolder(storage, staged, destination))) {
      await discardFolder(storage, stagingFor(destination));
      return true;
    }
    await discardFolder(storage, staged);
  }
  const message = `The copy for ${destination} did not read back as it was written. Check the disk, and that no file has that name, then run \`mem skills process\`.`;
  throw new MemError("verification_failed", message, { file: destination });
}

/** `false` when another process moved the source or filled the destination first. */
export async function moveFolder(storage: Storage, from: string, to: string): Promise<boolean> {
  try {
    await storage.move(from, to);
    return true;
  } catch (error) {
    if (MemError.is(error, "not_found") || MemError.is(error, "destination_exists")) return false;
    throw error;
  }
}

/** The folder vanishes in one step, so that a crash never leaves half a skill in sight. */
export async function discardFolder(storage: Storage, folder: string): Promise<void> {
  if (await holdsFiles(storage, folder)) {
    await hideStaging(storage);
    await moveFolder(storage, folder, `${TRASH}/${crypto.randomUUID()}`);
  }
  await emptyTrash(storage);
}

export async function emptyTrash(storage: Storage): Promise<void> {
  for (const path of await ownFiles(storage, TRASH)) await storage.update(path, () => undefined);
  const [left, ...others] = await ownFiles(storage, STAGING);
  if (left === IGNORE_FILE && others.length === 0) await storage.update(IGNORE_FILE, () => undefined);
}

/** Keeps what a crash leaves there out of `git status`. */
function hideStaging(storage: Storage): Promise<void> {
  return storage.update(IGNORE_FILE, (current) => current ?? utf8("*\n"));
}

/** Empties the staging folder. A process that is still copying finds its copy incomplete, and makes it again. */
export async function clearStaging(storage: Storage): Promise<void> {
  const paths = await ownFiles(storage, STAGING);
  for (const folder of new Set(paths.map((path) => path.split("/", 3).join("/")))) {
    if (folder !== TRASH && folder !== IGNORE_FILE) await discardFolder(storage, folder);
  }
  await emptyTrash(storage);
}

export function digestOf(files: Files): string {
  const hashes = [...files].map(([path, bytes]) => `${path}\0${shortSha256(bytes, 64)}`);
  return shortSha256(hashes.sort(compareText).join("\0"));
}

export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** The files that may be deleted: none that is reached through a symbolic link. */
async function ownFiles(storage: Storage, folder: string): Promise<string[]> {
  return (await storage.list(folder, { recursive: true })).filter(({ linked }) => !linked).map(({ path }) => path);
}

function stagingFor(destination: string): string {
  return `${STAGING}/${shortSha256(destination, 8)}`;
}
