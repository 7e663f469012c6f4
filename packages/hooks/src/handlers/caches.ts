import type { Storage } from "@mem/core";
import { shortHash } from "@mem/core/internal";
import { keepParsedIn } from "@mem/core/internal/formats";
import manifest from "../../package.json" with { type: "json" };
import type { Dependencies } from "../loop/event-context.js";

/** A folder of the cache that hooks, the SDK and the CLI of one release share. Only a folder on a disk has one. */
export function projectCache({ storage }: Dependencies, use: "parsed" | "routes"): string | undefined {
  return storage.root && `${use}/${shortHash(`${storage.root}\n${manifest.version}`)}`;
}

/** Makes the project's parsed files, or those of a folder in the user's state, outlast this process. */
export function keepParsed(deps: Dependencies, own?: { storage: Storage; name: string }): void {
  const folder = projectCache(deps, "parsed");
  if (folder && !own) keepParsedIn(deps.storage, deps.cache, folder);
  // Stamps mean something to the next process only on a disk.
  if (folder && own && deps.state.root) keepParsedIn(own.storage, deps.cache, `${folder}/${own.name}`);
}
