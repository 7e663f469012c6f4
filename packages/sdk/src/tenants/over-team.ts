import {
  type BatchRequest,
  type BatchResult,
  type FileChange,
  MemError,
  type Storage,
  type StorageEntry,
} from "@mem/core";
import {
  baseName,
  CONFIG_PATH,
  compareText,
  DRAFT_FOLDERS,
  isInside,
  isMemoryPath,
  joinPath,
  LEASE_FILE,
  normalizeFolder,
  normalizePath,
  slugOf,
  TENANTS_FOLDER,
  TRACKER_SUFFIX,
  TRIGGER_STORES,
  within,
} from "@mem/core/internal";
import { MEMENTO_FOLDER } from "@mem/core/internal/experience";

/** A tenant's files, with the team's showing through. Every write goes to the tenant's own. */
export interface Layers {
  storage: Storage;
  /** Rejects with `scope_readonly` if a plan would change a file of the team's. */
  checkChanges(changes: readonly FileChange[]): Promise<void>;
  teamsAmong<File extends { path: string }>(files: readonly File[]): Promise<File[]>;
}

/** Other tenants, and the record of what the team itself did. */
const PRIVATE_FOLDERS = [TENANTS_FOLDER, MEMENTO_FOLDER, ...DRAFT_FOLDERS];
const ALIAS = /\.team(?=(?:\.memory(?:\.crux)?)?\.md$)/i;

function isShared(path: string): boolean {
  // A disk may ignore letter case.
  const folded = path.toLowerCase();
  return (
    path !== LEASE_FILE && !path.endsWith(TRACKER_SUFFIX) && !PRIVATE_FOLDERS.some((folder) => isInside(folder, folded))
  );
}

function isRule(path: string): boolean {
  return isMemoryPath(path) || (path.endsWith(".md") && TRIGGER_STORES.some((folder) => isInside(folder, path)));
}

function isReadOnly(path: string): boolean {
  return isShared(path) && (isRule(path) || path === CONFIG_PATH || baseName(path) === "SKILL.md");
}

/** The places in the team's layer that a path may mean. */
function teamPaths(path: string): string[] {
  return isShared(path) ? [...new Set([path, isRule(path) ? path.replace(ALIAS, "") : path])] : [];
}

/** The team may later take a name that a tenant has. Both memories must go on working, so the team's gets an alias. */
function merge(own: readonly StorageEntry[], team: readonly StorageEntry[]): StorageEntry[] {
  const nameOf = (path: string): string => (isMemoryPath(path) ? `/${slugOf(path)}` : path);
  const taken = new Set(own.map(({ path }) => nameOf(path)));
  const shown = team.flatMap(({ path, stamp, ...entry }) => {
    const isTaken = taken.has(nameOf(path));
    if (!isShared(path) || (isTaken && !isRule(path))) return [];
    const alias = isTaken ? path.replace(/(?:\.memory(?:\.crux)?)?\.md$/i, ".team$&") : path;
    return { ...entry, path: alias, stamp: `team ${stamp}` };
  });
  return [...own, ...shown].sort((a, b) => compareText(a.path, b.path));
}

/** The tenant's own files are in `folder` of `home`, which may be the team's storage. */
export function overTeam(home: Storage, folder: string, team: Storage): Layers {
  const own = within(home, folder);
  const isBatched = home === team && home.readMany !== undefined;

  /** The same request of both layers, in one round trip where that can be done. */
  async function look({ files, folders }: BatchRequest): Promise<{ own: BatchResult; team: BatchResult }> {
    const theirs = [...new Set(files.flatMap(teamPaths))];
    const inHome = (path: string): string => joinPath(folder, path);
    const both =
      isBatched &&
      (await home.readMany?.({
        files: [...files.map(inHome), ...theirs],
        folders: [...folders.map(inHome), ...folders],
      }));
    const shortened = (entries: StorageEntry[]): StorageEntry[] =>
      entries.map((entry) => ({ ...entry, path: entry.path.slice(folder.length + 1) }));
    const [mine, others] = both
      ? [
          { files: both.files.slice(0, files.length), folders: both.folders.slice(0, folders.length).map(shortened) },
          { files: both.files.slice(files.length), folders: both.folders.slice(folders.length) },
        ]
      : await Promise.all([oneByOne(own, { files, folders }), oneByOne(team, { files: theirs, folders })]);
    const bytes = new Map(theirs.map((path, i) => [path, others.files[i]]));
    const teams = files.map((path) =>
      teamPaths(path)
        .map((each) => bytes.get(each))
        .find(Boolean),
    );
    return { own: mine, team: { files: teams, folders: others.folders } };
  }

  async function readMany(request: BatchRequest): Promise<BatchResult> {
    const found = await look({
      files: request.files.map(normalizePath),
      folders: request.folders.map(normalizeFolder),
    });
    return {
      files: found.own.files.map((bytes, i) => bytes ?? found.team.files[i]),
      folders: found.own.folders.map((entries, i) => merge(entries, found.team.folders[i] ?? [])),
    };
  }

  async function teamsAmong<File extends { path: string }>(files: readonly File[]): Promise<File[]> {
    if (files.length === 0) return [];
    const found = await look({ files: files.map(({ path }) => path), folders: [] });
    return files.filter((_, i) => !found.own.files[i] && found.team.files[i]);
  }

  async function refuseTeams(paths: readonly string[]): Promise<void> {
    const [theirs] = await teamsAmong(
      paths
        .map(normalizePath)
        .filter(isReadOnly)
        .map((path) => ({ path })),
    );
    if (!theirs) return;
    const message = `${theirs.path} belongs to the team, and a tenant cannot change it. Change it for everyone through the team's own mem.`;
    throw new MemError("scope_readonly", message, { file: theirs.path });
  }

  const storage: Storage = {
    read: async (path, { offset } = {}) => (await readMany({ files: [path], folders: [] })).files[0]?.subarray(offset),
    async list(prefix, options) {
      if (options?.recursive) return (await readMany({ files: [], folders: [prefix] })).folders[0] ?? [];
      return merge(await own.list(prefix), await team.list(prefix));
    },
    async update(path, change) {
      await refuseTeams([path]);
      await own.update(path, change);
    },
    async append(path, line) {
      await refuseTeams([path]);
      await own.append(path, line);
    },
    async move(from, to) {
      await refuseTeams([from, to]);
      await own.move(from, to);
    },
    ...(isBatched && { readMany }),
  };
  // Only existing files can be the team's. A new file is the tenant's own.
  const checkChanges: Layers["checkChanges"] = (changes) =>
    refuseTeams(changes.filter(({ before }) => before !== null).map(({ path }) => path));
  return { storage, checkChanges, teamsAmong };
}

async function oneByOne(storage: Storage, { files, folders }: BatchRequest): Promise<BatchResult> {
  const found: BatchResult = { files: [], folders: [] };
  for (const path of files) found.files.push(await storage.read(path));
  for (const path of folders) found.folders.push(await storage.list(path, { recursive: true }));
  return found;
}
