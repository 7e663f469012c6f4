import { type FastStorage, fromCheckedJson, MemError, overwrite, stampOf, toCheckedJson } from "@mem/core/internal";
import type { LogProgress } from "@mem/core/internal/experience";
import type { Document } from "../route/descriptions.js";
import type { ReadPosition } from "./followed-file.js";
import { joined } from "./packed-model.js";

/**
 * One version of a file. The token, which its first bytes repeat, tells it from another process's version, and its
 * stamp shows any other change. A checksum would cost more than the routing does.
 */
type FileVersion = [name: string, token: number, stamp: string];

/**
 * The skills' packed models lie in two files, so that a route reads two and a new run rewrites only the small one.
 * `recent` starts with the holders' table, and has the models that were rebuilt since `settled` was written.
 */
export interface ModelPlaces {
  settled: FileVersion;
  recent: FileVersion;
  holdersBytes: number;
  /** For each skill of the catalogue that has a model yet. */
  places: ([isRecent: boolean, start: number, end: number, from: number] | null)[];
}

/** Names the files that together hold the routing model. Replacing it is what makes new ones count. */
export interface Manifest {
  log: ReadPosition;
  own: ReadPosition;
  progress: LogProgress;
  /** Each name in the log, and the skill whose runs it was taken for. */
  names: [logged: string, skill: string][];
  /** Each logged skill's latest runs. */
  runs: [skill: string, part: FileVersion][];
  /** A hash of the skills' names and descriptions, and the day, that the models are for. */
  basis: string;
  documents: readonly Document[];
  models: ModelPlaces;
}

/** The routing model's files in a cache. */
export interface ModelFiles {
  /** `undefined` when it is missing, damaged or of another version. */
  readManifest(): Promise<Manifest | undefined>;
  /** Rejects with `damaged_cache` when the file is gone or was touched. */
  read(part: FileVersion): Promise<Uint8Array>;
  write(name: string, parts: readonly ArrayBufferView[]): Promise<FileVersion>;
  writeManifest(manifest: Manifest): Promise<void>;
}

/** Raise this when the files' layout, a feature or a weight changes. */
const VERSION = 4;
const MANIFEST = "manifest";
const TOKEN_BYTES = 8;

export function openModelFiles(cache: FastStorage, root: string): ModelFiles {
  const pathOf = (name: string): string => `${root}/v${VERSION}/${name}`;
  return {
    readManifest: async () => fromCheckedJson(await cache.read(pathOf(MANIFEST))),
    writeManifest: (manifest) => overwrite(cache, pathOf(MANIFEST), toCheckedJson(manifest)),

    async read([name, token, stamp]) {
      const bytes = (await stampOf(cache, pathOf(name))) === stamp ? await cache.read(pathOf(name)) : undefined;
      if (bytes && new DataView(bytes.buffer, bytes.byteOffset).getFloat64(0) === token)
        return bytes.subarray(TOKEN_BYTES);
      throw new MemError("damaged_cache", "A part of the saved routing model is missing or was changed.");
    },

    async write(name, parts) {
      const token = 1 + Math.floor(Math.random() * 2 ** 52);
      const bytes = joined([new Uint8Array(TOKEN_BYTES), ...parts]);
      new DataView(bytes.buffer).setFloat64(0, token);
      await overwrite(cache, pathOf(name), bytes);
      return [name, token, await stampOf(cache, pathOf(name))];
    },
  };
}
