import type { Storage } from "@mem/core";
import { compareText, DAY_MS } from "@mem/core/internal";
import { PROJECTS_FOLDER, projectFolder, readState, sessionsFolder, updateState } from "./state-files.js";

/** How often one trigger memory acted. */
interface TriggerCount {
  name: string;
  /** Deliveries, in full or as a reminder. */
  fired: number;
  blocked: number;
  overridden: number;
  /** Milliseconds since 1970. */
  lastAt: number;
}

/** A block that the agent went past, with the reason that it gave. */
interface LoggedOverride {
  name: string;
  reason: string;
  /** Milliseconds since 1970. */
  at: number;
}

/** What triggers did in a project. Each session counts in its own file, which an event writes anyway. */
export interface Activity {
  triggers: TriggerCount[];
  overrides: LoggedOverride[];
  /** The latest call that was refused. `at` is in milliseconds since 1970. */
  lastBlock?: { slug: string; title: string; why: string; at: number };
}

/** A project that hooks or `mem install` have run in. */
export interface KnownProject {
  root: string;
  mainRoot: string;
}

const MOST = { triggers: 1000, overrides: 100, sessions: 200, sessionDays: 14, prunedAtOnce: 50 };

/** Adds `more` to `total`, keeping the latest entries within the bounds. */
export function addActivity(total: Partial<Activity>, more: Partial<Activity>): void {
  const counts = new Map((total.triggers ?? []).map((count) => [count.name, count]));
  for (const count of more.triggers ?? []) {
    const { fired = 0, blocked = 0, overridden = 0, lastAt = 0 } = counts.get(count.name) ?? {};
    counts.set(count.name, {
      name: count.name,
      fired: fired + count.fired,
      blocked: blocked + count.blocked,
      overridden: overridden + count.overridden,
      lastAt: Math.max(lastAt, count.lastAt),
    });
  }
  total.triggers = [...counts.values()].sort((a, b) => b.lastAt - a.lastAt).slice(0, MOST.triggers);
  total.overrides = [...(total.overrides ?? []), ...(more.overrides ?? [])]
    .sort((a, b) => a.at - b.at)
    .slice(-MOST.overrides);
  if (more.lastBlock && more.lastBlock.at >= (total.lastBlock?.at ?? 0)) total.lastBlock = more.lastBlock;
}

/** The triggers of a project, busiest first, and its latest overrides, oldest first. `state` is the user's state folder. */
export async function readActivity({ state, mainRoot }: { state: Storage; mainRoot: string }): Promise<Activity> {
  const total: Activity = { triggers: [], overrides: [] };
  const sessions = await state.list(sessionsFolder(mainRoot));
  for (const path of [totalsPath(mainRoot), ...sessions.map(({ path }) => path).filter(isSessionFile)]) {
    addActivity(total, await readState<Activity>(state, path));
  }
  total.triggers.sort((a, b) => b.fired + b.blocked - a.fired - a.blocked || compareText(a.name, b.name));
  return total;
}

/** Deletes old sessions, and moves their counts to the project's totals. */
export async function pruneSessions(state: Storage, mainRoot: string, now: Date): Promise<void> {
  const sessions = (await state.list(sessionsFolder(mainRoot))).sort((a, b) => +b.modifiedAt - +a.modifiedAt);
  const old = sessions.filter(
    ({ modifiedAt }, i) => i >= MOST.sessions || +now - +modifiedAt > MOST.sessionDays * DAY_MS,
  );
  const pruned: Partial<Activity> = {};
  for (const { path } of old.slice(-MOST.prunedAtOnce)) {
    const session = await readState<Activity>(state, path);
    let ours = false;
    // Of two processes that prune at once, only the one that deletes the file takes its counts.
    await state.update(path, (bytes) => {
      ours = bytes !== undefined;
      return undefined;
    });
    if (ours && isSessionFile(path)) addActivity(pruned, session);
  }
  if (!pruned.triggers?.length) return;
  await updateState<Activity>(state, totalsPath(mainRoot), (total) => addActivity(total, pruned));
}

export async function rememberProject(state: Storage, { root, mainRoot }: KnownProject): Promise<void> {
  await updateState<KnownProject>(state, `${projectFolder(mainRoot)}/project.json`, (known) => {
    Object.assign(known, { root, mainRoot });
  });
}

/** One entry for each project, with the worktree that was seen last. Its folder may be gone by now. */
export async function readKnownProjects({ state }: { state: Storage }): Promise<KnownProject[]> {
  const projects: KnownProject[] = [];
  for (const { path } of await state.list(PROJECTS_FOLDER, { recursive: true })) {
    const { root, mainRoot } = path.endsWith("/project.json") ? await readState<KnownProject>(state, path) : {};
    if (typeof root === "string" && typeof mainRoot === "string") projects.push({ root, mainRoot });
  }
  return projects.sort((a, b) => compareText(a.mainRoot, b.mainRoot));
}

/** The folder may also hold what a killed writer left. */
function isSessionFile(path: string): boolean {
  return path.endsWith(".json");
}

function totalsPath(mainRoot: string): string {
  return `${projectFolder(mainRoot)}/activity.json`;
}
