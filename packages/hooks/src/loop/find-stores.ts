import type { Diagnostic } from "@mem/core";
import { MemError } from "@mem/core/internal";
import type { TriggerStore } from "@mem/triggers";
import { findTriggerStores } from "@mem/triggers/internal";
import type { Dependencies, FastStorage } from "./event-context.js";

export type FoundStore = TriggerStore & { storage: FastStorage };

/** The trigger stores that apply in these folders. Without `open`, only those at the project's root can be reached. */
export async function findStores(
  { storage, project, home, open, projectsAround }: Dependencies,
  folders: string | undefined | readonly string[],
  report: (error: unknown) => void,
): Promise<FoundStore[]> {
  const onDisk = project.root !== "";
  const root = project.root || "/";
  const [cwd = root, ...others] = onDisk ? [folders ?? []].flat() : [];
  const search = {
    ...{ cwd, home, root, mainRoot: project.mainRoot || root },
    open: (place: { root: string }) => (isSameFolder(place.root, root) ? storage : open?.(place)),
  };
  const { stores, diagnostics } = await findTriggerStores(search, others).catch((error) => {
    report(error);
    return { stores: [], diagnostics: [] as Diagnostic[] };
  });
  for (const { file, code, message } of diagnostics) report(new MemError(code, message, { file }));
  return stores.map((store) => {
    if (!onDisk && store.kind === "local") return { ...store, dir: store.folder };
    // The store of a repository that holds this package reads its paths from there.
    const isOuter = store.kind === "worktree" && projectsAround?.(root).some((outer) => outer.root === store.root);
    return isOuter ? { ...store, kind: "local" } : store;
  });
}

function isSameFolder(resolved: string, given: string): boolean {
  return resolved === given || resolved === process.getBuiltinModule("node:path").resolve(given);
}
