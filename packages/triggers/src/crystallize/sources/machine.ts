import type { Git, Storage } from "@mem/core";
import { type AutoMemoryFolder, autoMemoryFolder, encodeProjectPath } from "@mem/core/internal/auto-memory";

/** Where Claude Code keeps its auto-memory on this machine. */
export interface AutoMemoryLocation {
  /** Rooted at Claude's config folder, usually `~/.claude`. */
  storage: Storage;
  /** That folder's absolute path, for display. */
  dir: string;
  /** The folder names under `projects/`. Default: found by listing every file there, transcripts included. */
  projects?: readonly string[];
  /** The folder that `autoMemoryDirectory` names, when that is set. It stands in for this project's folder. */
  relocated?: { storage: Storage; dir: string };
}

/** The repository as Claude Code sees it. */
export interface Repository {
  name: string;
  /** The name of the auto-memory folder that its worktrees share. */
  project: string;
  /** Branch names by the folder name that each checkout would have. */
  checkouts: Map<string, string>;
}

export const AUTO_MEMORY_SOURCE = "auto-memory:";

/** `mainRoot` is enough without git, or outside a repository; worktrees are then known by name only. */
export async function describeRepository(mainRoot: string, git?: Git): Promise<Repository> {
  const listing = await git?.(["worktree", "list", "--porcelain"]).catch(() => undefined);
  const worktrees = (listing?.exitCode === 0 ? listing.stdout : "").split("\n\n").flatMap((block) => {
    const path = /^worktree (.+)/m.exec(block)?.[1];
    return path === undefined ? [] : { path, branch: /^branch refs\/heads\/(.+)/m.exec(block)?.[1] ?? lastPart(path) };
  });
  // A project with a config of its own can lie below the repository's root, by which auto-memory is keyed.
  const top = worktrees[0]?.path;
  const root = top !== undefined && mainRoot.replaceAll("\\", "/").startsWith(`${top}/`) ? top : mainRoot;
  return {
    name: lastPart(root),
    project: encodeProjectPath(root),
    checkouts: new Map(worktrees.map(({ path, branch }) => [encodeProjectPath(path), branch])),
  };
}

export function locateFolder(
  location: AutoMemoryLocation,
  repository: Repository,
  project: string,
): AutoMemoryFolder & { dir: string } {
  if (location.relocated && project === repository.project) return { project, ...location.relocated, path: "" };
  const folder = autoMemoryFolder(location.storage, project);
  return { ...folder, dir: `${location.dir}/${folder.path}` };
}

/** The parts of `auto-memory:<project>/<file>`, or `undefined` for any other source. */
export function parseNoteSource(source: string): { project: string; file: string } | undefined {
  const [, project, file] = /^auto-memory:([\w-]+)\/(.+\.md)$/i.exec(source) ?? [];
  return project === undefined || file === undefined ? undefined : { project, file };
}

function lastPart(path: string): string {
  return path.split(/[\\/]/).filter(Boolean).at(-1) ?? path;
}
