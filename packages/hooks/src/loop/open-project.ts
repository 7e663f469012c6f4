import type { Config } from "@mem/core";
import { CONFIG_PATH, memoryRoots, messageOf } from "@mem/core/internal";
import type { MatcherOptions } from "@mem/triggers";
import { type RestoredMatcher, restoreMatcherFrom } from "@mem/triggers/internal";
import { shortHash } from "../hash.js";
import { personalMemoriesFolder } from "../learning/places.js";
import { rememberProject } from "../state/activity.js";
import { cacheFolder, type ProjectFacts, readFacts, readMatcher, writeCache } from "./cache-file.js";
import { type FoundStore, findStores } from "./find-stores.js";
import type { Place, Surroundings } from "./moment.js";
import type { Parts } from "./parts.js";

/** How the loop reaches the code that most events do not need. */
export interface Program {
  /** Changes with each build, whose parsers and defaults may differ. */
  revision: string;
  loadParts(): Promise<Parts>;
}

export interface OpenProject extends ProjectFacts {
  matcher: RestoredMatcher;
  stores: FoundStore[];
  /** Where the cache may keep the search index of these very memories. */
  indexPath?: string;
}

/** The config and the matcher. They come from the cache if no file that they were made from has changed. */
export async function openProject(
  around: Surroundings,
  program: Program,
  cwd: string | undefined,
  options: MatcherOptions & { report(error: unknown): void },
): Promise<OpenProject> {
  const { cache, state, project } = around;
  const stores = await findStores(around, cwd, options.report);
  const folder = cacheFolder([project.root, ...stores.map(({ dir }) => dir)]);
  const origin = `${program.revision}\n${shortHash(await configSource(around))}`;

  const cached = await readFacts(cache, folder).catch(options.report);
  if (cached?.origin === origin && cached.fingerprint === (await fingerprintOf(around, stores, cached.config))) {
    const bytes = await readMatcher(cache, cached).catch(options.report);
    const matcher = bytes && restoreMatcherFrom(bytes, options);
    if (matcher) return { ...cached, matcher, stores, indexPath: `${cached.matcherFile.path}-search` };
  }

  const parts = await program.loadParts();
  const { config, faults } = await parts.readConfig(around);
  // Taken before the files are read, so that an edit made meanwhile shows on the next event.
  const fingerprint = await fingerprintOf(around, stores, config);
  const { isComplete, ...compiled } = await parts.compileProject(around, stores, config);
  compiled.faults.push(...faults);
  // What was compiled during an outage must not outlast it.
  if (isComplete && faults.length === 0)
    await writeCache(cache, folder, { ...compiled, origin, fingerprint }).catch(options.report);
  if (project.root !== "") await rememberProject(state, project).catch(options.report);
  return { ...compiled, matcher: restoreMatcherFrom(compiled.matcher, options) as RestoredMatcher, stores };
}

async function configSource({ config, storage }: Surroundings): Promise<string> {
  if (config) return JSON.stringify(config);
  const stamp = storage.fingerprint?.(CONFIG_PATH, false);
  if (stamp !== undefined) return stamp;
  return storage.read(CONFIG_PATH).then((bytes) => (bytes ? `file ${new TextDecoder().decode(bytes)}` : ""), messageOf);
}

async function fingerprintOf(
  { storage, state, project }: Surroundings,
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

async function folderPrint(place: Place, folder: string, recursive: boolean): Promise<string> {
  try {
    const quick = place.fingerprint?.(folder, recursive);
    if (quick !== undefined) return quick;
    const entries = await place.list(folder, { recursive });
    return shortHash(entries.map(({ path, stamp }) => `${path}\n${stamp}`).join("\n"));
  } catch (error) {
    return messageOf(error);
  }
}
