import { type Config, createConfig, type Diagnostic, MemError, type Storage, type StorageEntry } from "@mem/core";
import {
  applyChanges,
  CONFIG_PATH,
  decodeLeniently,
  folderOf,
  LIMITS,
  memoryRoots,
  plural,
  SKILL_FOLDERS,
  TRIGGER_STORES,
} from "@mem/core/internal";
import { EXPERIENCE_PATH, MEMENTO_FOLDER } from "@mem/core/internal/experience";
import { findSkills } from "@mem/hooks/internal/handlers";
import { findLoggedText, projectSkillFolders, withdrawLoggedText } from "@mem/router/internal";
import { SEEN_RULES_PATH } from "../import/seen-rules.js";
import { generatedPaths, planGitFiles } from "../init/git-files.js";
import type { Machine } from "../machine.js";
import type { Workspace } from "../workspace.js";
import { type Finding, failure, listed, ok, warning } from "./finding.js";

const RUN_FIX = "Run `mem doctor --fix`";
const TEXT_FILE = /\.(?:md|ya?ml|jsonl?|txt|sh|py)$|\.git\w+$/;

/** Whether branches will merge cleanly. With `fix`, it first makes it so. */
export async function checkMerging(workspace: Workspace, fix: boolean): Promise<Finding[]> {
  const { machine } = workspace;
  const configured = await workspace.configured().catch(() => undefined);
  if (!machine || !configured) return [];
  const { storage, config } = configured;
  const tracked = await trackedButIgnorable(machine, config);
  const hasData =
    (await storage.read(config.cruxMemories.storage.indexFile)) || (await storage.list(MEMENTO_FOLDER)).length > 0;
  if (!tracked || !(hasData || (await storage.read(CONFIG_PATH)))) return [];

  const changes = await planGitFiles(storage, config);
  const files = changes.map(({ path }) => path).join(" and ");
  if (fix) {
    await applyChanges(storage, changes);
    const untracked = await untrack(machine, (await trackedButIgnorable(machine, config)) ?? []);
    const done = [files && `Added lines to ${files}.`, untracked && `Git no longer tracks ${untracked}.`];
    if (files || untracked) return [ok([...done, "Commit this."].filter(Boolean).join(" "))];
  }
  if (changes.length > 0) {
    const isUnused = !hasData && (await machine.git(["rev-parse", "--verify", "--quiet", "HEAD"])).exitCode !== 0;
    if (isUnused) return [ok(`There are no branches to merge yet. ${RUN_FIX} before you share this repository.`)];
    const message = "Branches that each save a memory, cite one or use a skill will conflict.";
    return [warning("merge_setup_missing", message, `${RUN_FIX}, which adds lines to ${files}, and commit them.`)];
  }
  if (tracked.length === 0) return [ok("Git is set up to merge mem's files.")];
  const message = `Git tracks generated files: ${tracked.join(", ")}.`;
  return [warning("generated_files_tracked", message, `${RUN_FIX}, which untracks them and leaves them on disk.`)];
}

/** `undefined` outside a repository. */
async function trackedButIgnorable({ git }: Machine, config: Config): Promise<string[] | undefined> {
  const args = ["--literal-pathspecs", "ls-files", "-z", "--cached", "--ignored", "--exclude-per-directory=.gitignore"];
  const listing = await git([...args, "--", ...generatedPaths(config)]).catch(() => undefined);
  return listing?.exitCode === 0 ? [...new Set(listing.stdout.split("\0").filter(Boolean))] : undefined;
}

async function untrack({ git }: Machine, paths: readonly string[]): Promise<string> {
  if (paths.length === 0) return "";
  const { exitCode, stderr } = await git(["update-index", "--force-remove", "--", ...paths]);
  if (exitCode !== 0) throw new MemError("git_failed", `git could not untrack ${paths.join(", ")}: ${stderr.trim()}`);
  return paths.join(", ");
}

export async function checkConflicts(workspace: Workspace): Promise<Finding[]> {
  const { storage } = workspace.deps;
  // The config may itself be in conflict.
  const { config } = await workspace.configured().catch(() => ({ config: createConfig() }));
  const conflicts: Diagnostic[] = [];
  for (const { path, size } of await ownFiles(storage, config)) {
    if (!TEXT_FILE.test(path) || (size > LIMITS.textFileBytes && path !== EXPERIENCE_PATH)) continue;
    const bytes = await storage.read(path).catch(() => undefined);
    const line = conflictLine(decodeLeniently(bytes));
    if (line) conflicts.push({ file: path, line, code: "conflict_markers", message: "a merge left conflict markers." });
  }
  const fix = "Resolve the conflict. In a log, keep both sides' lines. `mem sleep` rebuilds the index.";
  return listed(conflicts, failure, fix);
}

async function ownFiles(storage: Storage, config: Config): Promise<StorageEntry[]> {
  const { storage: places, referenceTracking } = config.cruxMemories;
  const files = [CONFIG_PATH, SEEN_RULES_PATH, places.indexFile, ".gitattributes", ".gitignore"];
  const folders = [
    ...[...memoryRoots(places), places.archiveDir, referenceTracking.trackingDir, MEMENTO_FOLDER],
    ...[...TRIGGER_STORES, SKILL_FOLDERS.draft, SKILL_FOLDERS.archived],
    ...projectSkillFolders(config),
  ];
  // Other checks report a folder that cannot be read.
  const list = (folder: string, recursive: boolean): Promise<StorageEntry[]> =>
    storage.list(folder, { recursive }).catch(() => []);
  const beside = await Promise.all([...new Set(files.map(folderOf))].map((folder) => list(folder, false)));
  const below = await Promise.all(folders.map((folder) => list(folder, true)));
  const entries = [...beside.flat().filter(({ path }) => files.includes(path)), ...below.flat()];
  return [...new Map(entries.map((entry) => [entry.path, entry])).values()];
}

/** Where the first conflict starts. One in a code block is an example. */
function conflictLine(text: string): number | undefined {
  if (!text.includes("<<<<<<<")) return undefined;
  let [start, isFenced] = [0, false];
  for (const [i, line] of text.split("\n").entries()) {
    if (start > 0 && /^>{7}(?:\s|$)/.test(line)) return start;
    if (/^\s*(?:```|~~~)/.test(line)) isFenced = !isFenced;
    else if (!isFenced && /^<{7}(?:\s|$)/.test(line)) start ||= i + 1;
  }
  return undefined;
}

/** Whether the project's log holds text that hooks no longer write there. With `fix`, that text is moved out. */
export async function checkLoggedText(workspace: Workspace, fix: boolean): Promise<Finding[]> {
  const configured = await workspace.configured().catch(() => undefined);
  if (!configured) return [];
  const { storage, state, project } = configured;
  const options = { storage, state, mainRoot: project.mainRoot, skills: (await findSkills(configured)).skills };
  const lines = await findLoggedText(options);
  if (lines.length === 0) return [];
  const count = plural(lines.length, "line");
  const history = "Git's history keeps what was committed, so change any password that was in it.";
  if (fix) {
    await withdrawLoggedText(options);
    return [ok(`Moved the text of ${count} from ${EXPERIENCE_PATH} to your own state folder. ${history}`)];
  }
  const message = `${EXPERIENCE_PATH}:${lines[0]}: an earlier version wrote commands, output or words of prompts in ${count}.`;
  return [warning("logged_text", message, `${RUN_FIX}, which moves that text to your own state folder. ${history}`)];
}
