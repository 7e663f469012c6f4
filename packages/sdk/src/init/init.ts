import { createConfig, type FileChange, loadConfig } from "@mem/core";
import { applyChanges, CONFIG_PATH, compareText, readText } from "@mem/core/internal";
import type { Workspace } from "../workspace.js";
import { editConfig, newConfig } from "./config-text.js";
import { planGitFiles } from "./git-files.js";
import { type Survey, survey } from "./survey.js";

/** What `init` did to the config and to git's files, and what it found in the project. */
export interface Initialized {
  status: "created" | "updated" | "unchanged";
  /** The folders that work items are read from. */
  workDirs: string[];
  changes: FileChange[];
  found: Survey;
}

/** Where spec-driven tools keep their work items, besides `specs`. */
const WORK_FOLDERS = [
  ".kiro/specs",
  "openspec/changes",
  "_bmad-output/implementation-artifacts",
  ".planning/{phases,milestones}",
  "{backlog,.backlog}/{tasks,completed}",
  "codev/{specs,plans,reviews}",
  "conductor/{tracks,archive}",
];

export async function init(workspace: Workspace, { dryRun = false } = {}): Promise<Initialized> {
  const {
    deps: { storage },
    machine,
  } = workspace;
  const config = await loadConfig(storage);
  const found = machine ? await findWorkFolders(machine.project.root) : [];
  const before = (await readText(storage, CONFIG_PATH)) ?? null;
  const after = config && before !== null ? editConfig(before, config, found) : newConfig(found);
  const changes: FileChange[] = after === before ? [] : [{ action: "write", path: CONFIG_PATH, before, after }];
  if (machine) changes.push(...(await planGitFiles(storage, config ?? createConfig())));
  if (!dryRun) await applyChanges(storage, changes);
  return {
    status: before === null ? "created" : changes.length > 0 ? "updated" : "unchanged",
    workDirs: [
      ...new Set([config?.cruxMemories.dream.workDir ?? "specs", ...(config?.extract.workDirs ?? []), ...found]),
    ],
    changes,
    found: await survey(workspace, (await loadConfig(storage)) ?? createConfig({ extract: { workDirs: found } })),
  };
}

async function findWorkFolders(cwd: string): Promise<string[]> {
  const { default: fastGlob } = await import("fast-glob");
  const options = { cwd, onlyDirectories: true, dot: true, followSymbolicLinks: false, suppressErrors: true };
  return (await fastGlob(WORK_FOLDERS, options)).sort(compareText);
}
