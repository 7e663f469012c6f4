import type { Storage } from "@mem/core";
import { keepParsedIn } from "@mem/core/internal/formats";
import type { Dependencies } from "../loop/event-context.js";
import { projectCache } from "../loop/project-cache.js";

/** Makes the project's parsed files, or those of a folder in the user's state, outlast this process. */
export function keepParsed(deps: Dependencies, own?: { storage: Storage; name: string }): void {
  const folder = projectCache(deps, "parsed");
  if (folder && !own) keepParsedIn(deps.storage, deps.cache, folder);
  // Only file stamps from a disk are still valid in another process, so other storages get no saved cache.
  if (folder && own && deps.state.root) keepParsedIn(own.storage, deps.cache, `${folder}/${own.name}`);
}
