import type { Config } from "@mem/core";
import { CONFIG_PATH, decodeLeniently, MemError, memoryRoots, messageOf, shortHash } from "@mem/core/internal";
import type { MatcherOptions } from "@mem/triggers";
import { type RestoredMatcher, restoreMatcherFrom } from "@mem/triggers/internal";
import { personalMemoriesFolder } from "../learning/settings.js";
import { rememberProject } from "../state/activity.js";
import { type HookFault, toFault } from "../state/faults.js";
import {
  cacheFolder,
  type LastGoodRules,
  type ProjectFacts,
  readFacts,
  readMatcher,
  searchIndexPath,
  writeCache,
} from "./cache-file.js";
import type { Dependencies, FastStorage } from "./event-context.js";
import { type FoundStore, findStores } from "./find-stores.js";
import type { Handlers } from "./handlers.js";

/** How the loop reaches the code that most events do not need. */
export interface Program {
  /** Changes with each build, whose parsers and defaults may differ. */
  revision: string;
  /** Keeps its compiled memories apart from those of another build that is in use beside it. */
  name?: string;
  loadHandlers(): Promise<Handlers>;
}

export interface OpenProject extends ProjectFacts {
  matcher: RestoredMatcher;
  stores: FoundStore[];
  /** The build that reads the project. */
  revision: string;
  /** Where the cache keeps the search index, which release made it, and what names these very memories. */
  search?: { path: string; revision: string; memories: string };
}

const lastGood = new WeakMap<Dependencies, LastGoodRules>();
const storageIds = new WeakMap<object, string>();

/** The config and the matcher. They come from the cache if no file that they were made from has changed. */
export async function openProject(
  deps: Dependencies,
  program: Program,
  folders: readonly string[],
  report: (error: unknown) => undefined,
): Promise<OpenProject> {
  const { cache, state, storage, project } = deps;
  const options: MatcherOptions = {
    now: deps.now,
    root: project.root || storage.root,
    resolvePath: project.root ? storage.resolvePath : undefined,
    onDiagnostic: ({ file, code, message }) => report(new MemError(code, `${file}: ${message}`)),
  };
  const outages: HookFault[] = [];
  const stores = await findStores(deps, folders, (error) => outages.push(toFault(error)));
  const folder = cacheFolder([program.name ?? "", project.root, ...stores.map(({ dir }) => dir)]);
  const owner = project.root || storage.root || `${idOf(storage)} ${idOf(state)}`;
  const origin = `${program.revision}\n${shortHash(await configSource(deps))}`;

  const searchAt = (memories: string): OpenProject["search"] => ({
    path: searchIndexPath(folder),
    revision: program.revision,
    memories,
  });

  const facts = await readFacts(cache, folder).catch(report);
  const cached = facts?.owner === owner ? facts : undefined;
  const bytes = cached && (await readMatcher(cache, cached).catch(report));
  const matcher = bytes && restoreMatcherFrom(bytes, options);
  const earlier = cached && matcher ? { config: cached.config, matcher } : lastGood.get(deps);
  const isCurrent = cached?.origin === origin && matcher !== undefined && outages.length === 0;
  const known = isCurrent ? await fingerprintOf(deps, stores, cached.config) : undefined;
  if (isCurrent && known === cached.fingerprint) {
    lastGood.set(deps, { config: cached.config, matcher });
    return { ...cached, matcher, stores, revision: program.revision, search: searchAt(cached.matcherFile.path) };
  }

  const handlers = await program.loadHandlers();
  const fallback = lastGood.get(deps) ?? earlier;
  const isSound = isCurrent && cached.faults.length === 0;
  const settings = isSound ? { config: cached.config } : await handlers.readConfig(deps, fallback);
  // Taken before the files are read, so that an edit made meanwhile shows on the next event.
  const fingerprint = known ?? (await fingerprintOf(deps, stores, settings.config));
  const { isComplete, ...compiled } = await handlers.compileProject(deps, {
    stores,
    settings,
    outages,
    fallback,
    compiled: isCurrent ? matcher : undefined,
  });
  const fresh = restoreMatcherFrom(compiled.matcher, options) as RestoredMatcher;
  // Cache only a complete result. One that lacks unreadable files would hide them after they come back.
  if (isComplete) {
    lastGood.set(deps, { config: compiled.config, matcher: fresh });
    await writeCache(cache, folder, { ...compiled, owner, origin, fingerprint }).catch(report);
  }
  if (project.root !== "" && !cached) await rememberProject(state, project).catch(report);
  return { ...compiled, matcher: fresh, stores, revision: program.revision, search: searchAt("") };
}

/** Identifies a storage in a cache key. Two storages can give the same stamps for different files. */
function idOf(storage: object): string {
  if (!storageIds.has(storage)) storageIds.set(storage, crypto.randomUUID());
  return storageIds.get(storage) as string;
}

async function configSource({ config, storage }: Dependencies): Promise<string> {
  if (config) return JSON.stringify(config);
  try {
    const stamp = storage.fingerprint?.(CONFIG_PATH, false);
    if (stamp !== undefined) return stamp;
    const bytes = await storage.read(CONFIG_PATH);
    return bytes ? `file ${decodeLeniently(bytes)}` : "";
  } catch (error) {
    return messageOf(error);
  }
}

async function fingerprintOf(
  { storage, state, project }: Dependencies,
  stores: readonly FoundStore[],
  config: Config,
): Promise<string> {
  const prints: string[] = [];
  for (const store of stores) prints.push(await folderPrint(store.storage, store.folder, false));
  const roots = config.flags.enableMemories ? memoryRoots(config.cruxMemories.storage) : [];
  for (const root of roots) prints.push(await folderPrint(storage, root, true));
  prints.push(await folderPrint(state, personalMemoriesFolder(project.mainRoot), false));
  return prints.join();
}

async function folderPrint(place: FastStorage, folder: string, recursive: boolean): Promise<string> {
  try {
    const quick = place.fingerprint?.(folder, recursive);
    if (quick !== undefined) return quick;
    const entries = await place.list(folder, { recursive });
    return shortHash(entries.map(({ path, stamp }) => `${path}\n${stamp}`).join("\n"));
  } catch (error) {
    return messageOf(error);
  }
}
