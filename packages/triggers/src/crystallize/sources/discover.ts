import { compareText } from "@mem/core/internal";
import { encodeProjectPath, findAutoMemoryFolders, listNoteFiles } from "@mem/core/internal/auto-memory";
import { type AutoMemoryLocation, locateFolder, type Repository } from "./machine.js";

/** An auto-memory folder that may belong to this repository. */
export interface NoteSource {
  /** Its project folder's name, by which it is chosen. */
  hash: string;
  branch: string;
  dir: string;
  /** Its notes, without `MEMORY.md`. */
  count: number;
  /** Git confirms that it is a checkout of this repository. Otherwise only its name is alike. */
  worktree: boolean;
}

/** What there is to crystallize, and where it can go. */
export interface Discovery {
  repo: string;
  current: NoteSource & { exists: boolean };
  /** Those with notes, largest first. */
  siblings: NoteSource[];
  existingStores: { kind: string; dir: string }[];
}

export async function discoverSources(
  location: AutoMemoryLocation,
  repository: Repository,
): Promise<Omit<Discovery, "existingStores">> {
  const { name, project, checkouts } = repository;
  const own = locateFolder(location, repository, project);
  const encodedName = encodeProjectPath(name);
  const isSibling = (other: string): boolean =>
    other !== project && (checkouts.has(other) || (/[^-]/.test(encodedName) && other.includes(encodedName)));
  const folders = await findAutoMemoryFolders(location.storage, { projects: location.projects?.filter(isSibling) });
  const siblings = folders
    .filter((folder) => isSibling(folder.project))
    .map(({ project: hash, count }) => ({
      hash,
      branch: checkouts.get(hash) ?? (hash.slice(hash.lastIndexOf(encodedName) + encodedName.length + 1) || hash),
      dir: locateFolder(location, repository, hash).dir,
      count,
      worktree: checkouts.has(hash),
    }));
  return {
    repo: name,
    current: {
      hash: project,
      branch: checkouts.get(project) ?? name,
      dir: own.dir,
      exists: (await own.storage.list(own.path, { recursive: true })).length > 0,
      count: (await listNoteFiles(own)).length,
      worktree: true,
    },
    siblings: siblings.sort((a, b) => b.count - a.count || compareText(a.hash, b.hash)),
  };
}
