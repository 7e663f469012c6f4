import { MemError } from "../errors.js";

const ABSOLUTE = /^(?:\/|[a-z]:\/)/i;

/** The canonical spelling of a folder under a storage root; the root itself is `""`. */
export function normalizeFolder(path: string): string {
  const segments = path.split("/").filter((segment) => segment !== "" && segment !== ".");
  if (ABSOLUTE.test(path) || segments.includes("..") || path.includes("\\") || path.includes("\0")) {
    throw invalidPath(path, 'use a path inside the root, with "/" between its parts and no ".."');
  }
  return segments.join("/");
}

/** The canonical spelling of a file path under a storage root. Throws `invalid_path` for one that could leave it. */
export function normalizePath(path: string): string {
  const normalized = normalizeFolder(path);
  if (normalized === "") throw invalidPath(path, "name a file");
  return normalized;
}

export function joinPath(...parts: string[]): string {
  return normalizeFolder(parts.filter((part) => part !== "").join("/"));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The folder that holds a normalised path; `""` for the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The folders above a normalised path, nearest first, without the root. None of them may be a file. */
export function parentsOf(path: string): string[] {
  const parents: string[] = [];
  for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) parents.push(folder);
  return parents;
}

/** Whether a normalised path lies below a folder, at any depth. */
export function isInside(folder: string, path: string): boolean {
  return folder === "" ? path !== "" : path.startsWith(`${folder}/`);
}

/** Code-unit order, which is the same in every locale. `list` sorts paths by it. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

function invalidPath(path: string, advice: string): MemError {
  return new MemError("invalid_path", `The path ${JSON.stringify(path)} is not allowed: ${advice}.`);
}
