import type { Config, Storage } from "@mem/core";
import { folderOf } from "@mem/core/internal";
import type { Watch } from "@mem/learn/internal";
import type { ByteSource } from "@mem/triggers/internal";
import { shortHash } from "../hash.js";
import type { HookFault } from "../state/faults.js";
import type { Place } from "./moment.js";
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
const UNCHANGED_FOR_MS = 60 * 86_400_000;

export function cacheFolder(places: readonly string[]): string {
  return `${CACHE_FOLDER}/${shortHash(places.join("\n"))}`;
}

/** `undefined` when they are missing or damaged. */
export async function readFacts(cache: Storage, folder: string): Promise<CachedFacts | undefined> {
  const [checksum, json = ""] = new TextDecoder().decode(await cache.read(`${folder}/facts`)).split("\n");
  return checksum === shortHash(json) ? JSON.parse(json) : undefined;
}

/** `undefined` when it is missing or was touched. */
export async function readMatcher(cache: Place, { matcherFile }: CachedFacts): Promise<ByteSource | undefined> {
  if ((await stampOf(cache, matcherFile.path)) !== matcherFile.stamp) return undefined;
  return cache.readInParts ? cache.readInParts(matcherFile.path) : cache.read(matcherFile.path);
}

export async function writeCache(
  cache: Place,
  folder: string,
  { matcher, ...facts }: Omit<CachedFacts, "matcherFile"> & { matcher: Uint8Array },
): Promise<void> {
  // Named after what it was made from, so that hooks that compile at once never pair one's facts with another's matcher.
  const path = `${folder}/${shortHash(`${facts.owner}\n${facts.origin}\n${facts.fingerprint}`)}`;
  await cache.update(path, () => matcher);
  const entries = await cache.list(CACHE_FOLDER, { recursive: true });
  const written = entries.find((entry) => entry.path === path);
  if (!written) return;
  const json = JSON.stringify({ ...facts, matcherFile: { path, stamp: await stampOf(cache, path) } });
  await cache.update(`${folder}/facts`, () => new TextEncoder().encode(`${shortHash(json)}\n${json}`));

  for (const entry of entries) {
    const isUnwanted = entry.path.startsWith(`${folder}/`)
      ? entry.path !== path && entry.path !== `${folder}/facts`
      : +written.modifiedAt - +entry.modifiedAt > UNCHANGED_FOR_MS;
    if (isUnwanted) await cache.update(entry.path, () => undefined);
  }
}

async function stampOf(cache: Place, path: string): Promise<string | undefined> {
  return (
    cache.fingerprint?.(path, false) ?? (await cache.list(folderOf(path))).find((entry) => entry.path === path)?.stamp
  );
}
