import type { TriggerStore } from "@mem/triggers";
import { activeStores, STORE_MARKER, storeLocations } from "@mem/triggers/internal";
import type { Place, Surroundings } from "./moment.js";

export type FoundStore = TriggerStore & { storage: Place };

/** The trigger stores that apply in `cwd`. Without `open`, only those at the project's root can be reached. */
export async function findStores(
  { storage, project, home, open }: Surroundings,
  cwd: string | undefined,
  report: (error: unknown) => void,
): Promise<FoundStore[]> {
  const root = project.root || "/";
  const onDisk = project.root !== "";
  const locations = storeLocations({ cwd: (onDisk && cwd) || root, home, root, mainRoot: project.mainRoot || root });
  const ownRoot = locations.findLast(({ kind }) => kind === "local")?.root;
  const marked: FoundStore[] = [];
  for (const location of locations) {
    const isOwn = location.kind === "local" && location.root === ownRoot;
    const place = isOwn ? storage : open?.({ root: location.root });
    const marker = location.folder === "" ? STORE_MARKER : `${location.folder}/${STORE_MARKER}`;
    try {
      if (!place || !(place.exists?.(marker) ?? (await place.read(marker)))) continue;
      marked.push({ ...location, dir: isOwn && !onDisk ? location.folder : location.dir, storage: place });
    } catch (error) {
      // The folders above a project are often someone else's.
      if (location.kind !== "worktree") report(error);
    }
  }
  return activeStores(marked);
}
