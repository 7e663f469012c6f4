import {
  type FastStorage,
  fromCheckedJson,
  HOME_SKILL_FOLDERS,
  isInside,
  maskSecrets,
  overwrite,
  toCheckedJson,
  viewFor,
} from "@mem/core/internal";
import { type Configured, openHome } from "../loop/event-context.js";
import { projectCache } from "../loop/project-cache.js";
import type { Candidate } from "./skill-offer.js";

/** A file or folder that the search for skills looked at, and its fingerprint just before. */
type Look = [place: "project" | "home", path: string, recursive: boolean, fingerprint: string | undefined];

interface SavedCandidates {
  key: string;
  looks: Look[];
  candidates: Candidate[];
}

/** What `find` gave last time, if nothing that it looked at has changed. A prompt then loads no parser. */
export async function savedCandidates(
  deps: Configured,
  revision: string,
  find: (deps: Configured) => Promise<Candidate[] | undefined>,
): Promise<Candidate[] | undefined> {
  const folder = projectCache(deps, "routes");
  if (!folder) return find(deps);
  const places = [deps.home, deps.locate && HOME_SKILL_FOLDERS.map(deps.locate), deps.config.router.skillDirs];
  const [file, key] = [`${folder}/candidates`, JSON.stringify([revision, places])];
  const saved = fromCheckedJson<SavedCandidates>(await deps.cache.read(file).catch(() => undefined));
  if (saved?.key === key && areUnchanged(saved.looks, deps)) return saved.candidates;

  const looks: Look[] = [];
  const { storage, open } = deps;
  const candidates = await find({
    ...deps,
    storage: noting(storage, "project", looks),
    open: open && ((options) => noting(open(options), "home", looks)),
  });
  // Links have no fingerprint, and a secret that was typed into a description must not be copied.
  const canSave =
    looks.every((look) => look[3] !== undefined) &&
    candidates?.every(({ description }) => maskSecrets(description) === description);
  // The next prompt is only slower if this fails.
  if (canSave) await overwrite(deps.cache, file, toCheckedJson({ key, looks, candidates })).catch(() => {});
  return candidates;
}

function areUnchanged(looks: readonly Look[], deps: Configured): boolean {
  const places = { project: deps.storage, home: openHome(deps) };
  return looks.every(([place, path, recursive, print]) => printOf(places[place], path, recursive) === print);
}

function printOf(storage: FastStorage | undefined, path: string, recursive: boolean): string | undefined {
  try {
    return storage?.fingerprint?.(path, recursive);
  } catch {
    return undefined;
  }
}

function noting(storage: FastStorage, place: Look[0], looks: Look[]): FastStorage {
  function note(path: string, recursive: boolean): void {
    const covers = ([where, folder, isDeep]: Look): boolean =>
      where === place && isDeep && (folder === path || isInside(folder, path));
    if (!looks.some(covers)) looks.push([place, path, recursive, printOf(storage, path, recursive)]);
  }
  async function noted<Result>(path: string, recursive: boolean, look: () => Promise<Result>): Promise<Result> {
    note(path, recursive);
    return look().catch((error) => {
      // Cache only a complete result. One that lacks unreadable files would hide them after they come back.
      looks.push([place, path, false, undefined]);
      throw error;
    });
  }
  const { exists } = storage;
  return viewFor(storage, {
    read: (path, options) => noted(path, false, () => storage.read(path, options)),
    list: (path, options) => noted(path, options?.recursive === true, () => storage.list(path, options)),
    exists:
      exists &&
      ((path) => {
        note(path, true);
        return exists(path);
      }),
  });
}
