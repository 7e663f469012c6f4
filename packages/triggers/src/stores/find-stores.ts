import type { Diagnostic, Storage } from "@mem/core";
import { decodeLeniently, type FastStorage, joinPath, toDiagnostic } from "@mem/core/internal";
import { activeStores, STORE_MARKER, type StoreLocation, type StorePlaces, storeLocations } from "./locations.js";

/** A store that exists. Its files are in `folder` of `storage`. */
export interface TriggerStore extends StoreLocation {
  storage: Storage;
}

export interface StoreSearch extends StorePlaces {
  /** Opens a folder, as `createFsStorage` does. `followLinks` is set for the stores in the user's home. */
  open(options: { root: string; followLinks?: boolean }): Storage;
}

type Search = StorePlaces & { open(options: { root: string; followLinks?: boolean }): FastStorage | undefined };

/** The stores that apply. The local ones of `otherFolders` count as those of `cwd` do. */
export async function findTriggerStores(
  search: Search,
  otherFolders: readonly string[] = [],
): Promise<{ stores: TriggerStore[]; diagnostics: Diagnostic[] }> {
  const usual = storeLocations(search);
  const further = otherFolders
    .flatMap((cwd) => storeLocations({ cwd, root: search.root ?? search.cwd }))
    .filter(({ dir }, i, all) => [...usual, ...all.slice(0, i)].every((known) => known.dir !== dir))
    .filter(({ kind }) => kind === "local");
  const marked: TriggerStore[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const location of [...further, ...usual]) {
    const { kind, root, folder } = location;
    try {
      const storage = search.open(folder === "" ? { root, followLinks: true } : { root });
      const path = joinPath(folder, STORE_MARKER);
      const isThere = storage?.exists?.(path);
      if (!storage || isThere === false) continue;
      if (kind !== "global" && isThere) marked.push({ ...location, storage });
      else {
        const marker = await storage.read(path);
        if (marker && !(kind === "global" && isAnothers(marker, search))) marked.push({ ...location, storage });
      }
    } catch (error) {
      // The folders above a project are often someone else's, and rarely hold a store.
      if (kind !== "worktree") diagnostics.push(toDiagnostic(location.dir, error));
    }
  }
  return { stores: activeStores(marked), diagnostics };
}

/**
 * Whether a global store belongs to another project of this name. One that names none, or a missing one, serves all.
 */
function isAnothers(marker: Uint8Array, { cwd, root = cwd, mainRoot = root, open }: Search): boolean {
  try {
    const { projectRoot } = JSON.parse(decodeLeniently(marker));
    if (typeof projectRoot !== "string" || projectRoot === mainRoot) return false;
    const owner = open({ root: projectRoot });
    return (
      owner?.exists?.("") !== false && (owner?.root ?? projectRoot) !== (open({ root: mainRoot })?.root ?? mainRoot)
    );
  } catch {
    return false;
  }
}
