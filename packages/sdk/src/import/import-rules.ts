import { MemError } from "@mem/core";
import type { Model } from "@mem/extract";
import type { Workspace } from "../workspace.js";
import { checkEntries, type RejectedEntry, type RuleEntry } from "./check-entries.js";
import { readPastEvents } from "./past-events.js";
import { readGroups } from "./read-groups.js";
import type { RuleFile } from "./read-rule-files.js";
import type { Rule } from "./rules.js";
import { type Synced, syncCopies } from "./sync-copies.js";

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
  const chosen = (): RuleFile[] => groups.flatMap((group) => group.files.filter(({ path }) => group.isChosen(path)));
  const diagnostics = groups.flatMap((group) => group.diagnostics);

  async function sync(answered: readonly Rule[], onlyPlans: boolean): Promise<Synced> {
    const all: Synced = { memories: [], removed: [], forgotten: 0, changes: [], diagnostics: [] };
    for (const { target, files: own, covers } of groups) {
      const ownAnswers = answered.filter(({ file }) => own.some(({ path }) => path === file));
      const synced = await syncCopies(target, {
        files: own,
        answered: ownAnswers,
        covers,
        project: memories.storage,
        dryRun: onlyPlans,
      });
      all.memories.push(...synced.memories);
      all.removed.push(...synced.removed);
      all.diagnostics.push(...synced.diagnostics);
      all.forgotten += synced.forgotten;
      if (!target.personal) all.changes.push(...synced.changes);
    }
    return all;
  }

  let entries: readonly unknown[] = rules ?? [];
  const unanswered = rules === undefined && model ? needAnswers(chosen(), await sync([], true)) : [];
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
  const { accepted, rejected } = checkEntries(
    entries,
    groups.flatMap((group) => group.files),
    { events, root: memories.project.root || undefined },
  );
  // A file that only an entry names is imported only if such an entry passes.
  for (const group of groups)
    group.files = group.files.filter(
      ({ path }) => !group.answeredOnly.includes(path) || accepted.some(({ rule }) => rule.file === path),
    );
  const files = chosen();
  const synced = await sync(
    accepted.map(({ rule }) => rule),
    dryRun,
  );
  const open = needAnswers(files, synced).filter(({ path }) => !accepted.some(({ rule }) => rule.file === path));
  return {
    ...synced,
    memories: synced.memories.filter(
      ({ status, source }) => status !== "unchanged" || files.some(({ path }) => path === source.file),
    ),

    files: files.map(({ path, scope }) => ({ path, scope })),
    rules: accepted.map(({ entry }) => entry),
    rejected,
    leftForAgent: synced.memories.filter(
      ({ firesOn, source }) => firesOn.length === 0 && open.some(({ path }) => path === source.file),
    ).length,
    diagnostics: [...diagnostics, ...synced.diagnostics],
  };
}

/** The files to show a model. One that it has answered for is shown again only when a rule in it is new or reworded. */
function needAnswers(files: readonly RuleFile[], { memories }: Synced): RuleFile[] {
  return files.filter(({ path }) => {
    const own = memories.filter(({ source }) => source.file === path);
    const hasNews = own.some(({ status, byAgent }) => !byAgent && (status === "created" || status === "updated"));
    return hasNews || (own.length > 0 && !own.some(({ byAgent }) => byAgent));
  });
}
