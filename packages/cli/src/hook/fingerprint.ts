import { constants, lstatSync, readdirSync, realpathSync } from "node:fs";

/** A file's status as numbers, in the order of Node's own binding. `undefined` when the file is gone. */
type Status = (path: string) => Fields | undefined;
type Fields = Record<1 | 7 | 8 | 12 | 13 | 14 | 15, number>;

const MODE = 1;
const INODE = 7;
const SIZE = 8;
const MODIFIED = 12;
const MODIFIED_NS = 13;
const CHANGED = 14;
const CHANGED_NS = 15;
const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK } = constants;
/** From here on, sparing the kernel the walk down a long path is worth a change of folder. */
const MANY_FILES = 200;

let status: Status | undefined;

/**
 * A text that changes whenever a file, or anything in a folder, does. This is most of a hook's time in a large store,
 * so it sums numbers, without a listing's strings and objects. `undefined` leaves links to the storage's rules.
 * It may change the process's folder.
 */
export function fingerprint(top: string, recursive: boolean): string | undefined {
  status ??= bindingStatus() ?? publicStatus;
  const statusOf = status;
  let [low, high] = [0, 0];
  const add = (path: string): number => {
    const at = statusOf(path);
    if (!at) return 0;
    low = (Math.imul(low, 31) + at[CHANGED] + at[CHANGED_NS] + at[SIZE]) | 0;
    high = (Math.imul(high, 37) + at[MODIFIED] + at[MODIFIED_NS] + (at[INODE] | 0)) | 0;
    return at[MODE] & S_IFMT;
  };

  // A folder's own times show that a file in it was added, removed or renamed.
  const kind = add(top);
  if (kind === S_IFREG) return `${low}:${high}`;
  if (kind !== S_IFDIR || realpathSync.native(top) !== top) return undefined;
  for (const folders = [top]; folders.length > 0; ) {
    const folder = `${folders.pop()}/`;
    const names = readdirSync(folder);
    const prefix = names.length < MANY_FILES ? folder : "";
    if (prefix === "") process.chdir(folder);
    for (let i = 0; i < names.length; i++) {
      const name = names[i] as string;
      const type = add(prefix + name);
      if (type === S_IFLNK) return undefined;
      if (type === S_IFDIR && recursive && name !== ".git") folders.push(folder + name);
    }
  }
  return `${low}:${high}`;
}

function publicStatus(path: string): Fields | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  return {
    [MODE]: stats.mode,
    [INODE]: stats.ino,
    [SIZE]: stats.size,
    [MODIFIED]: 0,
    [MODIFIED_NS]: stats.mtimeMs * 1000,
    [CHANGED]: 0,
    [CHANGED_NS]: stats.ctimeMs * 1000,
  };
}

/**
 * Node 20 makes four Date objects for each `lstatSync`, which doubles its cost. Later releases do not, so the
 * private binding is used on that one finished release line alone.
 */
function bindingStatus(): Status | undefined {
  if (
    !process.version.startsWith("v20.") ||
    process.platform === "win32" ||
    process.versions.bun ||
    process.versions.deno
  )
    return undefined;
  try {
    const binding = (process as unknown as { binding(name: "fs"): { lstat(...args: unknown[]): Fields } }).binding(
      "fs",
    );
    return (path) => binding.lstat(path, false, undefined, false);
  } catch {
    return undefined;
  }
}
