import { type Diagnostic, MemError } from "@mem/core";
import { normalizeFolder } from "@mem/core/internal";
import type { Model } from "@mem/extract";
import { openShelf, PERSONAL_PREFIX } from "@mem/hooks/internal/parts";
import type { Memories, Workspace } from "../workspace.js";
import { checkEntries, fileOf, type RejectedEntry, type RuleEntry } from "./check-entries.js";
import { findRuleFiles } from "./find-rule-files.js";
import { readPastEvents } from "./past-events.js";
import { type RuleFile, type RuleFiles, readRuleFiles } from "./read-rule-files.js";
import { isMarkdown } from "./rule-file-syntax.js";
import type { Rule } from "./rules.js";
import { copiesIn, type Shelf, type Synced, syncCopies } from "./sync-copies.js";

/** Options of `import`. */
export interface ImportOptions {
  /** Markdown files, or folders of them. Default: the rule files that hosts read, and whatever was imported before. */
  paths?: readonly string[];
  /** A model's conditions. Each is checked, and a bad one costs only itself. Default: `model` is asked. */
  rules?: readonly RuleEntry[];
  /** Is asked about the files that have new or changed rules. Default: the `model` of `createMem`, if any. */
  model?: Model;
  /** Plan it, and write nothing. Default: `false`. */
  dryRun?: boolean;
}

/** What `import` did. */
export interface Imported extends Synced {
  /** The files that were read, each with the globs that its rules are limited to. */
  files: { path: string; scope: string[] }[];
  /** The conditions that passed. After a dry run, give them as `rules` so that the model is not asked again. */
  rules: RuleEntry[];
  rejected: RejectedEntry[];
  /** How many rules have no trigger, in files that no agent has gone through since they changed. */
  leftForAgent: number;
  diagnostics: Diagnostic[];
}

interface Group extends RuleFiles {
  shelf: Shelf;
  covers(file: string): boolean;
}

const MOST_ENTRIES = 5000;

export async function importRules(workspace: Workspace, options: ImportOptions = {}): Promise<Imported> {
  const { paths = [], rules, model = workspace.options.model, dryRun = false } = options;
  if (!Array.isArray(paths) || paths.some((path) => typeof path !== "string"))
    throw new MemError("invalid_argument", 'import takes a list of files, as in { paths: ["LESSONS.md"] }.');
  if (rules !== undefined && !(Array.isArray(rules) && rules.length <= MOST_ENTRIES))
    throw new MemError(
      "invalid_input",
      `The rules must be a list of at most ${MOST_ENTRIES} { file, from, to, when }.`,
    );

  const memories = await workspace.memories();
  const groups = await readGroups(workspace, memories, paths, rules ?? []);
  const files = groups.flatMap((group) => group.files);
  const diagnostics = groups.flatMap((group) => group.diagnostics);

  async function sync(answered: readonly Rule[], onlyPlans: boolean): Promise<Synced> {
    const all: Synced = { memories: [], removed: [], forgotten: 0, changes: [] };
    for (const { shelf, files: own, covers } of groups) {
      const ownAnswers = answered.filter(({ file }) => own.some(({ path }) => path === file));
      const synced = await syncCopies(shelf, {
        files: own,
        answered: ownAnswers,
        covers,
        project: memories.storage,
        dryRun: onlyPlans,
      });
      all.memories.push(...synced.memories);
      all.removed.push(...synced.removed);
      all.forgotten += synced.forgotten;
      if (!shelf.personal) all.changes.push(...synced.changes);
    }
    return all;
  }

  let entries: readonly unknown[] = rules ?? [];
  const unanswered = rules === undefined && model ? needAnswers(files, await sync([], true)) : [];
  if (model && unanswered.length > 0) {
    const { askForRules } = await import("../model/ask-for-rules.js");
    const asked = await askForRules(
      model,
      unanswered.map(({ path, lines, scope }) => ({ path, text: lines.join("\n"), scope })),
    );
    entries = asked.entries;
    diagnostics.push(...asked.diagnostics);
  }
  const events = entries.length > 0 ? await readPastEvents(workspace.machine) : [];
  const { accepted, rejected } = checkEntries(entries, files, { events, root: memories.project.root || undefined });
  const synced = await sync(
    accepted.map(({ rule }) => rule),
    dryRun,
  );
  const open = needAnswers(files, synced).filter(({ path }) => !accepted.some(({ rule }) => rule.file === path));
  return {
    ...synced,
    files: files.map(({ path, scope }) => ({ path, scope })),
    rules: accepted.map(({ entry }) => entry),
    rejected,
    leftForAgent: synced.memories.filter(
      ({ firesOn, source }) => firesOn.length === 0 && open.some(({ path }) => path === source.file),
    ).length,
    diagnostics,
  };
}

/** A model thinks once: a file that it has answered for is shown again only when a rule in it is new or reworded. */
function needAnswers(files: readonly RuleFile[], { memories }: Synced): RuleFile[] {
  return files.filter(({ path }) => {
    const own = memories.filter(({ source }) => source.file === path);
    const hasNews = own.some(({ status, byAgent }) => !byAgent && (status === "created" || status === "updated"));
    return hasNews || (own.length > 0 && !own.some(({ byAgent }) => byAgent));
  });
}

/** The team's files go to the repository, and the user's own to their personal lessons. */
async function readGroups(
  workspace: Workspace,
  memories: Memories,
  typed: readonly string[],
  entries: readonly unknown[],
): Promise<Group[]> {
  const found = await findRuleFiles(workspace);
  const named = (await Promise.all(typed.map((path) => filesAt(workspace, path)))).flat();
  const own = openShelf(memories, "lessons");
  const shelves: [Shelf, Shelf] = [memories, { ...own, personal: { prefix: PERSONAL_PREFIX, shown: own.shown } }];
  const groups: Group[] = [];
  for (const shelf of shelves) {
    const isOwn = (path: string): boolean =>
      (found.personal.includes(path) || path.startsWith("~/")) === Boolean(shelf.personal);
    const stored = (await shelf.store.list()).memories;
    const earlier = copiesIn(stored).flatMap(({ imported }) => (imported.named && !imported.gone ? imported.file : []));
    // `mem refs rule` writes such files from memories that are already here.
    const isOurs = (path: string): boolean =>
      stored.some(({ slug, fields }) => !fields.imported && path.replace(/\.mdc?$/, "").endsWith(`/rules/${slug}`));
    const usual = [...found.team, ...found.personal, ...earlier].filter((path) => !isOurs(path));
    const answered = entries
      .flatMap((entry) => fileOf(entry) ?? [])
      .filter((path) => isMarkdown(path) && !/^[~/]|\.\./.test(path));
    const roots = [...new Set(typed.length > 0 ? named : [...usual, ...answered])].filter(isOwn);
    const others = [
      ...groups.flatMap(({ files }) => files.map(({ path }) => path)),
      ...(shelf.personal ? [] : found.personal),
    ];
    const read = await readRuleFiles(memories, roots, others);
    const wasRead = (file: string): boolean => read.files.some(({ path }) => path === file);
    groups.push({
      ...read,
      shelf,
      covers: (file) => !read.unreadable.includes(file) && (typed.length === 0 || wasRead(file)),
    });
  }
  return groups;
}

async function filesAt({ machine, around: { storage } }: Workspace, typed: string): Promise<string[]> {
  const path = machine ? machine.projectPath(typed) : normalizeFolder(typed);
  const inside = (await storage.list(path, { recursive: path !== "" })).map((entry) => entry.path);
  if (inside.some(isMarkdown)) return inside.filter((each) => isMarkdown(each) && !/\.memory\./.test(each));
  if (inside.length === 0 && path !== "" && (await storage.read(path))) return [path];
  throw new MemError(
    "invalid_argument",
    `There is no Markdown file at ${typed}. Name a list of rules, or a folder of them.`,
  );
}
