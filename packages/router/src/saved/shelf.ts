import type { Storage } from "@mem/core";
import { fromCheckedJson, MemError, type Place, stampOf, toCheckedJson } from "@mem/core/internal";
import type { LogProgress } from "@mem/core/internal/experience";
import type { Document } from "../route/descriptions.js";
import type { Followed } from "./followed-file.js";

/** A file that is written once and never changed. Its stamp vouches for it, since a checksum would cost more than its use. */
export type Part = [name: string, stamp: string];

/** Names the files that together hold the routing model. Replacing it is what makes new ones count. */
export interface Manifest {
  log: Followed;
  own: Followed;
  progress: LogProgress;
  /** Each logged skill's latest runs. */
  runs: [skill: string, part: Part][];
  /** A hash of the skills' names and descriptions, and the day, that the models are for. */
  basis: string;
  documents: readonly Document[];
  /** For each skill of the catalogue that has one yet: its model, and the name of the runs that it was built from. */
  models: ({ part: Part; from: string } | null)[];
  holders?: Part;
}

/** The routing model's files in a cache. */
export interface Shelf {
  /** `undefined` when it is missing, damaged or of another version. */
  readManifest(): Promise<Manifest | undefined>;
  /** Rejects with `damaged_cache` when the file is gone or was touched. */
  read(part: Part): Promise<Uint8Array>;
  write(bytes: Uint8Array): Promise<Part>;
  /** Also deletes the files that nothing needs any more. */
  writeManifest(manifest: Manifest, earlier: Manifest | undefined): Promise<void>;
}

/** Raise this when the files' layout, a feature or a weight changes. */
const VERSION = 1;
const MANIFEST = "manifest";
/** A file that no manifest names may be one that another process is about to. */
const ORPHANED_AFTER_MS = 600_000;

export function openShelf(cache: Storage & Place, root: string): Shelf {
  const folder = `${root}/v${VERSION}`;
  const remove = (path: string): Promise<void> => cache.update(path, () => undefined);
  let listed: Map<string, string> | undefined;

  async function currentStamp(name: string): Promise<string | undefined> {
    const path = `${folder}/${name}`;
    if (cache.fingerprint) return stampOf(cache, path);
    if (!listed?.has(path)) listed = new Map((await cache.list(folder)).map((entry) => [entry.path, entry.stamp]));
    return listed.get(path);
  }

  return {
    async readManifest() {
      listed = undefined;
      return fromCheckedJson(await cache.read(`${folder}/${MANIFEST}`));
    },

    async read([name, stamp]) {
      const bytes = (await currentStamp(name)) === stamp ? await cache.read(`${folder}/${name}`) : undefined;
      if (bytes) return bytes;
      throw new MemError("damaged_cache", "A part of the saved routing model is missing or was changed.");
    },

    async write(bytes) {
      const name = Math.random().toString(36).slice(2);
      await cache.update(`${folder}/${name}`, () => bytes);
      return [name, (await currentStamp(name)) ?? ""];
    },

    async writeManifest(manifest, earlier) {
      await cache.update(`${folder}/${MANIFEST}`, () => toCheckedJson(manifest));
      const wanted = new Set([MANIFEST, ...namesIn(manifest)].map((name) => `${folder}/${name}`));
      const replaced = namesIn(earlier).map((name) => `${folder}/${name}`);
      // What crashed or racing writers left is looked for only when everything is built again anyway.
      const entries = earlier?.basis === manifest.basis ? [] : await cache.list(root, { recursive: true });
      const newest = Math.max(0, ...entries.map(({ modifiedAt }) => +modifiedAt));
      const orphans = entries
        .filter(({ modifiedAt }) => newest - +modifiedAt > ORPHANED_AFTER_MS)
        .map(({ path }) => path);
      for (const path of new Set([...replaced, ...orphans])) if (!wanted.has(path)) await remove(path);
    },
  };
}

function namesIn(manifest: Manifest | undefined): string[] {
  const { runs = [], models = [], holders } = manifest ?? {};
  return [...runs.map((entry) => entry[1]), ...models.map((model) => model?.part), holders].flatMap(
    (part) => part?.[0] ?? [],
  );
}
