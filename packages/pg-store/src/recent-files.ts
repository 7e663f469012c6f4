import type { Version } from "./file-tables.js";

/** The files that were last read or written. An update of one of them can skip its read. Reads never use this. */
export interface RecentFiles {
  /** A file that was seen to be missing has no `version`. */
  get(path: string): { version: Version | undefined } | undefined;
  note(paths: readonly string[], versions: ReadonlyMap<string, Version>): void;
  forget(path: string): void;
}

const MOST = { files: 64, atOnce: 16, bytes: 8 * 2 ** 20 };

export function createRecentFiles(): RecentFiles {
  const files = new Map<string, { version: Version | undefined }>();
  let bytes = 0;

  function forget(path: string): void {
    bytes -= files.get(path)?.version?.bytes.length ?? 0;
    files.delete(path);
  }

  return {
    get: (path) => files.get(path),
    forget,
    note(paths, versions) {
      // Do not cache a bulk read: it would push out the few files that are likely to be written next.
      if (paths.length > MOST.atOnce) return;
      for (const path of paths) {
        forget(path);
        files.set(path, { version: versions.get(path) });
        bytes += versions.get(path)?.bytes.length ?? 0;
      }
      for (const oldest of files.keys()) {
        if (files.size <= MOST.files && bytes <= MOST.bytes) break;
        forget(oldest);
      }
    },
  };
}
