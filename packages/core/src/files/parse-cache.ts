import { shortHash } from "../hash.js";
import { maskSecrets } from "../secrets/mask.js";
import { originOf } from "../storage/batch.js";
import { overwrite } from "../storage/on-disk.js";
import type { Storage } from "../storage/storage.js";
import { fromCheckedJson, toCheckedJson } from "./checked-json.js";
import { type Listed, type ParseListed, parseListed } from "./parse-listed.js";

/** A parsed file. One that is not `isKept` stays out of the cache's own files. */
type ParsedFile = [path: string, stamp: string, value: unknown, isKept: boolean];

interface ParseCache {
  kinds: Map<string, Map<string, ParsedFile>>;
  savedIn?: { storage: Storage; folder: string };
}

/** Raise this when a parser gives another result for the same text. */
const VERSION = 1;

const caches = new WeakMap<Storage, ParseCache>();
const stamps = new WeakMap<object, string>();

/** From now on, what is parsed for this project is also kept in a folder of `cache`, for the next process. */
export function keepParsedIn(project: Storage, cache: Storage, folder: string): void {
  cacheOf(project).savedIn = { storage: cache, folder };
}

/** The stamp of the file that this very memory, of either format, was parsed from. */
export function stampOfParsed(memory: object): string | undefined {
  return stamps.get(memory);
}

/** Like `parseListed`, but a file is read again only when its stamp has changed. Each project has one such cache. */
export function parseCachedFor(project: Storage): ParseListed {
  const { kinds, savedIn } = cacheOf(project);
  return async <T>(listed: Listed<T>) => {
    const { kind, entries } = listed;
    const file = savedIn && `${savedIn.folder}/${shortHash(`${VERSION} ${kind}`)}`;
    if (!kinds.has(kind) && savedIn && file) {
      const saved = fromCheckedJson<ParsedFile[]>(await savedIn.storage.read(file).catch(() => undefined)) ?? [];
      kinds.set(kind, new Map(saved.map((entry) => [entry[0], withStampNoted(entry)])));
    }
    const known = kinds.get(kind) ?? new Map<string, ParsedFile>();
    const changed = entries.filter(({ path, stamp }) => known.get(path)?.[1] !== stamp);
    // A secret that was typed into a file must not be copied, and YAML's explicit tags make values that JSON cannot hold.
    const parse = (text: string, path: string): [T, boolean] => [
      listed.parse(text, path),
      savedIn !== undefined && !text.includes("!!") && maskSecrets(text) === text,
    ];
    const fresh = new Map(
      (await parseListed({ ...listed, entries: changed, parse })).map((found) => [found.path, found]),
    );

    const next = new Map<string, ParsedFile>();
    const results: Awaited<ReturnType<typeof parseListed<T>>> = [];
    let hasNewEntry = false;
    for (const { path, stamp } of entries) {
      const found = fresh.get(path);
      const entry = found && "value" in found ? withStampNoted([path, stamp, ...found.value]) : known.get(path);
      if (found && "error" in found) results.push(found);
      if (entry?.[1] !== stamp) continue;
      hasNewEntry ||= found !== undefined && entry[3];
      next.set(path, entry);
      results.push({ path, value: entry[2] as T });
    }
    kinds.set(kind, next);
    const kept = (all: Map<string, ParsedFile>): ParsedFile[] => [...all.values()].filter((entry) => entry[3]);
    // The next process is only slower if this fails.
    if (savedIn && file && (hasNewEntry || kept(next).length !== kept(known).length))
      await overwrite(savedIn.storage, file, toCheckedJson(kept(next))).catch(() => {});
    return results;
  };
}

function withStampNoted(entry: ParsedFile): ParsedFile {
  const { memory } = entry[2] as { memory?: object };
  if (memory) stamps.set(memory, entry[1]);
  return entry;
}

function cacheOf(project: Storage): ParseCache {
  const cache = caches.get(originOf(project)) ?? { kinds: new Map() };
  caches.set(originOf(project), cache);
  return cache;
}
