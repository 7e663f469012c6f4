import { CONFIG_PATH, TRIGGER_STORES } from "@mem/core/internal";
import type { HookEvent } from "../hook-event.js";
import { textOf } from "../json-values.js";
import type { Dependencies } from "./event-context.js";
import { type OpenProject, openProject, type Program } from "./open-project.js";

const SIGNS_OF_RULES = [CONFIG_PATH, ...TRIGGER_STORES];

/** The folders whose own rules bear on an event: where the shell is, where the session began, and where a file is. */
export function foldersOf({ project, startedIn }: Dependencies, events: readonly HookEvent[]): string[] {
  const cwd = events[0]?.cwd || project.root;
  const files = events.flatMap(({ tool_input }) => textOf(tool_input?.file_path ?? tool_input?.notebook_path) ?? []);
  const { dirname, resolve } = process.getBuiltinModule("node:path");
  const others = [...(startedIn ? [startedIn] : []), ...files.map((file) => dirname(resolve(cwd, file)))];
  return [...new Set([cwd, ...others.filter((folder) => folder !== project.root)])];
}

/**
 * The other projects that a call takes place in: a package with a config of its own, or the repository around one.
 * Their blocks hold beside those of the session's project.
 */
export async function openNeighbours(
  deps: Dependencies,
  program: Program,
  events: readonly HookEvent[],
  report: (error: unknown) => undefined,
): Promise<OpenProject[]> {
  const { projectsAround, open } = deps;
  if (!projectsAround || !open) return [];
  const folders = foldersOf(deps, events);
  const seen = new Set([deps.project.mainRoot]);
  const opened: OpenProject[] = [];
  for (const project of folders.flatMap(projectsAround)) {
    if (seen.has(project.mainRoot)) continue;
    seen.add(project.mainRoot);
    const storage = open({ root: project.root });
    if (!SIGNS_OF_RULES.some((path) => storage.exists?.(path))) continue;
    // `home` is left out because the user's own stores were already checked with the session's project.
    const other = await openProject({ ...deps, project, storage, home: undefined }, program, folders, report);
    if (other.config.hooks.enabled && other.config.hooks.blocking) opened.push(other);
  }
  return opened;
}
