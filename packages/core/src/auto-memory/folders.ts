import { baseName, compareText } from "../storage/paths.js";
import type { Storage, StorageEntry } from "../storage/storage.js";

/** One project's auto-memory. */
export interface AutoMemoryFolder {
  /** The project's folder name under `projects/`. */
  project: string;
  /** Rooted wherever the folder is: Claude's config folder, or the place that `autoMemoryDirectory` names. */
  storage: Storage;
  /** The folder's path in `storage`. */
  path: string;
}

export const INDEX_FILE = "MEMORY.md";
const LONGEST_NAME = 200;

/** Claude Code's config folder, which holds `projects/` and `settings.json`. */
export function claudeFolder(env: Readonly<Record<string, string | undefined>>, home: string): string {
  return env.CLAUDE_CONFIG_DIR || `${home}/.claude`;
}

/** The name that Claude Code gives a project's folder, from the project's absolute path. It cannot be reversed. */
export function encodeProjectPath(path: string): string {
  const name = path.replace(/[^a-zA-Z0-9]/g, "-");
  if (name.length <= LONGEST_NAME) return name;
  let hash = 0;
  for (let i = 0; i < path.length; i++) hash = (Math.imul(hash, 31) + path.charCodeAt(i)) | 0;
  return `${name.slice(0, LONGEST_NAME)}-${Math.abs(hash).toString(36)}`;
}

/** Where a project's notes are, or would be, in a storage rooted at Claude's config folder. */
export function autoMemoryFolder(claude: Storage, project: string): AutoMemoryFolder {
  return { project, storage: claude, path: `projects/${project}/memory` };
}

/**
 * Every folder that holds a note, by project name. No file is read. A `Storage` lists only files, so without
 * `projects` (the folder names, which a caller on a local disk gets cheaply) this has to list the transcripts too.
 */
export async function findAutoMemoryFolders(
  claude: Storage,
  options: { projects?: readonly string[] } = {},
): Promise<(AutoMemoryFolder & { count: number })[]> {
  const projects = options.projects ?? (await projectsWithMemory(claude));
  const found: (AutoMemoryFolder & { count: number })[] = [];
  for (const project of [...new Set(projects)].sort(compareText)) {
    const folder = autoMemoryFolder(claude, project);
    // One unreadable project, or one linked to elsewhere, must not hide the others.
    const count = (await listNoteFiles(folder).catch(() => [])).length;
    if (count > 0) found.push({ ...folder, count });
  }
  return found;
}

/** The Markdown files of a folder, without the index. */
export async function listNoteFiles({ storage, path }: AutoMemoryFolder): Promise<StorageEntry[]> {
  const entries = await storage.list(path, { recursive: true });
  return entries.filter((entry) => /\.md$/i.test(entry.path) && !isIndex(entry.path));
}

function isIndex(path: string): boolean {
  return baseName(path).toLowerCase() === INDEX_FILE.toLowerCase();
}

async function projectsWithMemory(claude: Storage): Promise<string[]> {
  const entries = await claude.list("projects", { recursive: true });
  return entries.flatMap(({ path }) => /^projects\/([^/]+)\/memory\//.exec(path)?.[1] ?? []);
}
