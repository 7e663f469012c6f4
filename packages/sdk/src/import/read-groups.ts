import { MemError, type Memory } from "@mem/core";
import { normalizeFolder } from "@mem/core/internal";
import { openPersonalFolder, PERSONAL_PREFIX } from "@mem/hooks/internal/handlers";
import type { Memories, Workspace } from "../workspace.js";
import { fileOf } from "./check-entries.js";
import { findRuleFiles, folderRuledBy } from "./find-rule-files.js";
import { type RuleFiles, readRuleFiles } from "./read-rule-files.js";
import { isMarkdown } from "./rule-file-syntax.js";
import { type CopyTarget, copiesIn } from "./sync-copies.js";

/** The rule files whose copies go to one store. */
export interface Group extends RuleFiles {
  target: CopyTarget;
  /** The files that nothing but a model's entry names. */
  answeredOnly: string[];
  /** Whether the caller asked for this file. The others are read only to keep their copies in step. */
  isChosen(file: string): boolean;
  covers(file: string): boolean;
}

/** The team's files go to the repository, and the user's own to their personal lessons. */
export async function readGroups(
  workspace: Workspace,
  memories: Memories,
  typed: readonly string[],
  entries: readonly unknown[],
): Promise<Group[]> {
  const found = await findRuleFiles(workspace);
  const named = (await Promise.all(typed.map((path) => filesAt(workspace, path)))).flat();
  const chosen = pathsOf(await readRuleFiles(memories, named));
  const isChosen = (file: string): boolean => typed.length === 0 || chosen.includes(file);
  const answered = entries
    .flatMap((entry) => fileOf(entry) ?? [])
    .filter((path) => isMarkdown(path) && !/^[~/]|\.\./.test(path) && isChosen(path));

  async function readGroup(
    target: CopyTarget,
    given: readonly string[],
    isForOthers: (path: string) => boolean,
  ): Promise<Group> {
    const stored = (await target.store.list()).memories;
    const copies = copiesIn(stored).filter(({ imported }) => !imported.gone);
    const earlier = copies.flatMap(({ imported }) => (imported.named ? imported.file : []));
    const roots = [
      ...given.filter((path) => !isWrittenFrom(stored, path)),
      ...earlier,
      ...(target.personal ? [] : named),
    ];
    const usual = await readRuleFiles(memories, roots, isForOthers);
    const more = target.personal ? [] : answered.filter((path) => !pathsOf(usual).includes(path));
    const read = more.length > 0 ? await readRuleFiles(memories, [...roots, ...more], isForOthers) : usual;
    // What an unreadable file imports was not reached, and a worktree lacks the files that git ignores.
    const isPartial =
      read.unreadable.length > 0 || (target.personal && memories.project.root !== memories.project.mainRoot);
    return {
      ...read,
      files: read.files.filter(({ path }) => isChosen(path) || copies.some(({ imported }) => imported.file === path)),
      answeredOnly: pathsOf(read).filter((path) => !pathsOf(usual).includes(path)),
      target,
      isChosen,
      covers: (file) => !isPartial || pathsOf(read).includes(file),
    };
  }

  const team = await readGroup(memories, found.team, found.isPersonal);
  const own = openPersonalFolder(memories, "lessons");
  const target = { ...own, personal: { prefix: PERSONAL_PREFIX, shown: own.shown } };
  return [
    team,
    await readGroup(target, [...found.personal, ...team.passedOver], (path) => pathsOf(team).includes(path)),
  ];
}

function pathsOf({ files }: RuleFiles): string[] {
  return files.map(({ path }) => path);
}

/** Whether `mem refs rule` wrote this file from a memory that is already here. */
function isWrittenFrom(stored: readonly Memory[], path: string): boolean {
  return stored.some(({ slug, fields }) => !fields.imported && path.replace(/\.mdc?$/, "").endsWith(`/rules/${slug}`));
}

async function filesAt({ machine, deps: { storage } }: Workspace, typed: string): Promise<string[]> {
  const path = machine ? machine.projectPath(typed) : normalizeFolder(typed);
  const inside = (await storage.list(path, { recursive: path !== "" })).map((entry) => entry.path);
  const lists = inside.filter((each) => isMarkdown(each) && !/\.memory\./.test(each));
  if (lists.length > 0) return lists;
  const isText = isMarkdown(path) || folderRuledBy(path) !== undefined || !/[^/.]\.\w+$/.test(path);
  if (inside.length === 0 && path !== "" && isText && (await storage.read(path))) return [path];
  throw new MemError(
    "invalid_argument",
    `There is no Markdown file at ${typed}. Name a list of rules, or a folder of them.`,
  );
}
