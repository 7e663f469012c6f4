import type { Config, Storage } from "@mem/core";
import { fromCheckedJson, overwrite, shortHash, stampOf, toCheckedJson } from "@mem/core/internal";
import type { Watch } from "@mem/learn/internal";
import type { RestoredMatcher } from "@mem/triggers/internal";
import type { HookFault } from "../state/faults.js";
import type { FastStorage } from "./event-context.js";
import type { Warning } from "./warn-user.js";

/** What a project's files come to, apart from the matcher. */
export interface ProjectFacts {
  config: Config;
  /** Where its skills and drafts, and the user's own skills, may be. */
  skillFolders: { project: string[]; home: string[] };
  /** Whether any Stop memory waits for a tool call. */
  awaitsTools: boolean;
  /** The calls that personal lessons warn of. When one works, its lesson may retire. */
  watches?: Watch[];
  /** Why the config or a store could not be read. */
  faults: HookFault[];
  /** What the user must hear of: a mistake in the config, or a block that may not hold. */
  warnings: Warning[];
}

export interface CachedFacts extends ProjectFacts {
  /** Which storage these were read from, where the project has no path to tell it by. */
  owner: string;
  /** The release of mem and the state of the config. */
  origin: string;
  /** The state of every memory file. */
  fingerprint: string;
  /** A checksum of megabytes would cost more than the rest of the hook, so the file's stamp vouches for it. */
  matcherFile: { path: string; stamp: string };
}

const CACHE_FOLDER = "hooks";
const PRUNED_FOLDERS = [CACHE_FOLDER, "parsed", "routes"];
const UNCHANGED_FOR_MS = 60 * 86_400_000;

export function cacheFolder(places: readonly string[]): string {
  return `${CACHE_FOLDER}/${shortHash(places.join("\n"))}`;
}

/** `undefined` when they are missing or damaged. */
export async function readFacts(cache: Storage, folder: string): Promise<CachedFacts | undefined> {
  return fromCheckedJson(await cache.read(`${folder}/facts`));
}

/** `undefined` when it is missing or was touched. */
export async function readMatcher(cache: FastStorage, { matcherFile }: CachedFacts): Promise<Uint8Array | undefined> {
  return (await stampOf(cache, matcherFile.path)) === matcherFile.stamp ? cache.read(matcherFile.path) : undefined;
}

export function searchIndexPath(folder: string): string {
  return `${folder}/search`;
}

/** When a folder is first written, what has not changed for a long time is deleted from all of the cache. */
export async function writeCache(
  cache: FastStorage,
  folder: string,
  { matcher, ...facts }: Omit<CachedFacts, "matcherFile"> & { matcher: Uint8Array },
): Promise<void> {
  // Named after what it was made from, so that hooks that compile at once never pair one's facts with another's matcher.
  const path = `${folder}/${shortHash(`${facts.owner}\n${facts.origin}\n${facts.fingerprint}`)}`;
  await overwrite(cache, path, matcher);
  const own = await cache.list(folder);
  const written = own.find((entry) => entry.path === path);
  if (!written) return;
  const matcherFile = { path, stamp: await stampOf(cache, path) };
  await overwrite(cache, `${folder}/facts`, toCheckedJson({ ...facts, matcherFile }));

  const unwanted = own.filter(
    (entry) => ![path, `${folder}/facts`].includes(entry.path) && !entry.path.startsWith(searchIndexPath(folder)),
  );
  for (const top of own.length === 1 ? PRUNED_FOLDERS : []) {
    const entries = await cache.list(top, { recursive: true });
    unwanted.push(...entries.filter(({ modifiedAt }) => +written.modifiedAt - +modifiedAt > UNCHANGED_FOR_MS));
  }
  for (const entry of unwanted) await cache.update(entry.path, () => undefined);
}

/** The rules as they were last read without a fault. They stand in for what an outage hides. */
export interface LastGoodRules {
  config: Config;
  matcher: RestoredMatcher;
}
