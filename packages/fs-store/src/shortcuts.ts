import { dirname, join, relative } from "node:path";
import { type FastStorage, folderOf, joinPath, normalizeFolder, normalizePath } from "@mem/core/internal";
import { confine, isAllowedTarget, locate, type Root, realLocation } from "./confine.js";
import { findProject, projectsAround } from "./find-project.js";
import { fingerprint } from "./fingerprint.js";
import { explained, unlessMissing } from "./fs-errors.js";
import { fs } from "./node-fs.js";
import { crcOfStart } from "./read-files.js";

/**
 * Adds the questions that a disk answers faster than a listing, or that only a disk has. They are not enumerable, so
 * that a wrapper made with `{ ...storage }` never answers for files that it hides or adds.
 */
export function withShortcuts(
  storage: FastStorage,
  root: () => Root,
  { root: given, durable }: { root: string; durable: boolean },
): FastStorage {
  const at = (path: string): string => locate(root(), normalizeFolder(path));
  // Most of the folders that a hook asks about hold nothing, so their links are never resolved.
  const exists: FastStorage["exists"] = (path) => fs.existsSync(locate({ path: given }, normalizeFolder(path)));
  return Object.defineProperties(storage, {
    root: { get: () => root().path },
    exists: { value: exists },
    fingerprint: { value: (path: string, recursive: boolean) => fingerprint(at(path), recursive) },
    crcOfStart: { value: (path: string, length: number) => crcOfStart(confine(root(), normalizePath(path)), length) },
    overwrite: { value: durable ? undefined : (path: string, bytes: Uint8Array) => overwrite(root(), path, bytes) },
    resolvePath: { value: (path: string) => resolvePath(root().path, path) },
    skippedLinks: { value: (folder: string, recursive: boolean) => skippedLinks(root(), folder, recursive) },
  });
}

function overwrite(root: Root, path: string, bytes: Uint8Array): void {
  try {
    const normal = normalizePath(path);
    const file = root.followLinks ? locate(root, normal) : confine(root, normal);
    // Not beside the file, where another process that tidies the folder could take it for a leftover.
    const staged = locate(root, joinPath(folderOf(folderOf(normal)), `.staged-${Math.random().toString(36).slice(2)}`));
    fs.mkdirSync(dirname(file), { recursive: true });
    try {
      fs.writeFileSync(staged, bytes);
      // Linux starts writing a file to the disk when it is renamed over another, which takes ten times as long.
      if (fs.existsSync(file)) unlessMissing(() => fs.unlinkSync(file));
      fs.renameSync(staged, file);
    } catch (error) {
      fs.rmSync(staged, { force: true });
      throw error;
    }
  } catch (error) {
    throw explained(error, "write", path);
  }
}

function resolvePath(root: string, path: string): string | undefined {
  try {
    const real = realLocation(path);
    if (real === undefined) return undefined;
    const { mainRoot } = findProject(root);
    const twin = projectsAround(dirname(real)).find((project) => project.mainRoot === mainRoot);
    return twin ? join(root, relative(twin.root, real)) : real;
  } catch {
    // No such file can be written either.
    return undefined;
  }
}

function skippedLinks(root: Root, folder: string, recursive: boolean): string[] {
  const place = locate(root, folder);
  const entries = (fs.existsSync(place) && unlessMissing(() => fs.readdirSync(place, { withFileTypes: true }))) || [];
  return entries.flatMap((entry) => {
    if (entry.isFile()) return [];
    const path = joinPath(folder, entry.name);
    if (entry.isDirectory()) return recursive && entry.name !== ".git" ? skippedLinks(root, path, true) : [];
    if (!entry.isSymbolicLink()) return [];
    const link = join(root.path, path);
    return fs.existsSync(link) && isAllowedTarget(root, fs.realpathSync.native(link)) ? [] : [path];
  });
}
