import { fs } from "./node-fs.js";

/**
 * A text that changes whenever a file, or anything in a folder, does. This is most of a hook's time in a large store,
 * so it sums numbers, without a listing's strings and objects. `undefined` leaves links to the storage's rules.
 */
export function fingerprint(top: string, recursive: boolean): string | undefined {
  let [low, high] = [0, 0];
  const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK } = fs.constants;
  const options = { throwIfNoEntry: false };
  const add = (path: string): number => {
    const stats = fs.lstatSync(path, options);
    if (!stats) return 0;
    low = (Math.imul(low, 31) + ((stats.ctimeMs * 1000) | 0) + stats.size) | 0;
    high = (Math.imul(high, 37) + ((stats.mtimeMs * 1000) | 0) + (stats.ino | 0)) | 0;
    return stats.mode & S_IFMT;
  };

  // A folder's own times show that a file in it was added, removed or renamed.
  const kind = add(top);
  if (kind === 0) return "";
  if (kind === S_IFREG) return `${low}:${high}`;
  if (kind !== S_IFDIR || fs.realpathSync.native(top) !== top) return undefined;
  for (const folders = [top]; folders.length > 0; ) {
    const folder = `${folders.pop()}/`;
    for (const name of fs.readdirSync(folder)) {
      const type = add(folder + name);
      if (type === S_IFLNK) return undefined;
      if (type === S_IFDIR && recursive && name !== ".git") folders.push(folder + name);
    }
  }
  return `${low}:${high}`;
}
