import { basename, dirname, join, sep } from "node:path";
import { baseName, folderOf, MemError } from "@mem/core/internal";
import { unlessMissing } from "./fs-errors.js";
import { fs } from "./node-fs.js";

/** A storage's folder, without links in its path. */
export interface Root {
  path: string;
  followLinks: boolean;
}

/** The path with every link resolved, even when its last parts do not exist. `undefined` for a broken link. */
export function realLocation(path: string): string | undefined {
  // Most files that a hook looks for are absent, and an exception costs more than asking first.
  const isLink = (): boolean =>
    unlessMissing(() => fs.lstatSync(path, { throwIfNoEntry: false }))?.isSymbolicLink() === true;
  const isThere = fs.existsSync(path);
  if (isThere || isLink()) {
    const real = unlessMissing(() => fs.realpathSync.native(path));
    if (real !== undefined || !isThere) return real;
  }
  const parent = dirname(path) === path ? path : realLocation(dirname(path));
  return parent && join(parent, basename(path));
}

/** Whether a link may lead here. A link into `.git` would let a cloned repository plant a git hook. */
export function isAllowedTarget({ path: realRoot, followLinks }: Root, real: string): boolean {
  if (followLinks) return true;
  const prefix = realRoot.endsWith(sep) ? realRoot : realRoot + sep;
  if (real !== realRoot && !real.startsWith(prefix)) return false;
  return !real.slice(prefix.length).toLowerCase().split(sep).includes(".git");
}

/** Where a normalized, root-relative path is, with its links as they are. */
export function locate(root: Pick<Root, "path">, path: string): string {
  const folder = root.path.endsWith(sep) || path === "" ? root.path : root.path + sep;
  return folder + (sep === "/" ? path : path.replaceAll("/", sep));
}

/** Like `confine`, but a link at the end stays unresolved: deleting or moving a link must leave its target alone. */
export function confineParent(root: Root, path: string): string {
  return join(confine(root, folderOf(path)), baseName(path));
}

/** Where a root-relative path really is. Throws `invalid_path` if a link leads out of the root. */
export function confine(root: Root, path: string): string {
  const literal = locate(root, path);
  const real = realLocation(literal);
  if (real !== undefined && (real === literal || isAllowedTarget(root, real))) return real;
  const message = `${path} goes through a symbolic link that is broken or leads outside ${root.path}. Replace the link with the real file or folder.`;
  throw new MemError("invalid_path", message, { file: path });
}
