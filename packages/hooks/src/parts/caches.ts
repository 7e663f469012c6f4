import { keepParsedIn } from "@mem/core/internal/formats";
import manifest from "../../package.json" with { type: "json" };
import { shortHash } from "../hash.js";
import type { Surroundings } from "../loop/moment.js";

/** A folder of the cache that hooks, the SDK and the CLI of one release share. Only a folder on a disk has one. */
export function projectCache({ storage }: Surroundings, use: "parsed" | "routes"): string | undefined {
  return storage.root && `${use}/${shortHash(`${storage.root}\n${manifest.version}`)}`;
}

/** Makes the project's parsed files outlast this process. */
export function keepParsed(around: Surroundings): void {
  const folder = projectCache(around, "parsed");
  if (folder) keepParsedIn(around.storage, around.cache, folder);
}
