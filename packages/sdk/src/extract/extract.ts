import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { MemError } from "@mem/core";
import { compareText } from "@mem/core/internal";
import { type Extraction, type ExtractOptions, extract as extractLessons } from "@mem/extract";
import { describeWorkItems } from "@mem/extract/internal";
import type { Machine } from "../machine.js";
import type { Workspace } from "../workspace.js";
import { withTriggerPreview } from "./preview.js";

/** Finished work: its folder, its files, its id or a glob; several of those; its text; or all that is not yet extracted. */
export type WorkItem =
  string | readonly string[] | Required<Pick<ExtractOptions, "files">> | Required<Pick<ExtractOptions, "finished">>;

/** Options of `extract`. */
export type ExtractSettings = Omit<
  ExtractOptions,
  "storage" | "store" | "config" | "git" | "files" | "path" | "finished"
>;

export async function extract(
  workspace: Workspace,
  item: WorkItem,
  settings: ExtractSettings = {},
): Promise<Extraction> {
  return withTriggerPreview(await findLessons(workspace, item, settings));
}

async function findLessons(workspace: Workspace, item: WorkItem, settings: ExtractSettings): Promise<Extraction> {
  const { machine, options } = workspace;
  const { storage, config, store } = await workspace.memories();
  const project = { ...settings, model: settings.model ?? options.model, storage, config, store };
  if (typeof item === "object" && item !== null && "files" in item) return extractLessons({ ...project, ...item });
  if (typeof item === "object" && item !== null && "finished" in item)
    return extractLessons({ ...project, git: machine?.git, finished: item.finished });

  const typed = [item ?? []].flat();
  if (typed.length === 0) {
    throw new MemError(
      "invalid_argument",
      `Name a work item: its folder, its files or its id. Or ask for all the finished ones, with --finished.\n${await describeWorkItems(storage, config)}`,
    );
  }
  const path = machine ? (await Promise.all(typed.map((spelling) => pathsFor(machine, spelling)))).flat() : typed;
  return extractLessons({ ...project, git: machine?.git, path });
}

async function pathsFor(machine: Machine, typed: string): Promise<string[]> {
  if (existsSync(resolve(machine.cwd, typed))) return [fromRoot(machine, typed)];
  // Windows shells and MCP clients pass a pattern on unexpanded.
  if (/[*?{]/.test(typed)) {
    const { default: fastGlob } = await import("fast-glob");
    const matches = await fastGlob(typed, {
      cwd: machine.cwd,
      dot: true,
      onlyFiles: false,
      followSymbolicLinks: false,
    });
    if (matches.length > 0) return matches.sort(compareText).map((match) => fromRoot(machine, match));
  }
  // It may still be an item's id, or a path from the project's root.
  return [typed];
}

function fromRoot(machine: Machine, typed: string): string {
  try {
    return machine.projectPath(typed);
  } catch (error) {
    if (!MemError.is(error, "invalid_path")) throw error;
    // The library refuses this too, and lists the work items that there are.
    return resolve(machine.cwd, typed);
  }
}
