import type { Diagnostic, FileChange, Memory, MemoryOperation, MemoryStore, Storage } from "@mem/core";
import { applyChanges, inTurn, isMemoryPath, slugify, slugOf } from "@mem/core/internal";
import { importedOf } from "@mem/hooks/internal/handlers";
import { blocks, type MemoryName, toEntry, toName } from "../memories/entry.js";
import { findNamedFiles } from "../memories/named-files.js";
import { matchCopies } from "./match-copies.js";
import { type Copy, planFollowing, planNew, planRemoval } from "./plan-copies.js";
import type { RuleFile } from "./read-rule-files.js";
import type { Rule } from "./rules.js";
import { planSeenRules, readSeenRules, SEEN_RULES_PATH } from "./seen-rules.js";

/** The memory that stands for one rule. */
export interface ImportedRule extends MemoryName {
  source: { file: string; from: number; to: number };
  /** `moved`: it was rewrapped, or is in another file now. */
  status: "created" | "updated" | "moved" | "unchanged";
  /** Its moments in words. Empty when only search finds it. */
  firesOn: string[];
  /** Whether an agent has named its moment, for the words that the rule has now. */
  byAgent: boolean;
  /** It forbids something outright. Only a person can make it block. */
  suggestsBlock: boolean;
  /** The parts that a person changed, and that therefore did not follow the rule. */
  kept: string[];
  /** Its file is the user's own, so it is kept outside the repository. */
  personal: boolean;
}

export interface Synced {
  memories: ImportedRule[];
  /** The memories whose rules are gone, or were `merged` into another. One that a person had changed is archived, not deleted. */
  removed: (MemoryName & { archived: boolean; blocked: boolean; merged: boolean })[];
  /** How many rules were left out, because a person deleted their memories. */
  forgotten: number;
  changes: FileChange[];
  diagnostics: Diagnostic[];
}

/** Where one group of rule files has its copies. */
export interface CopyTarget {
  storage: Storage;
  store: Pick<MemoryStore, "list" | "plan" | "apply">;
  /** Set when the copies are the user's personal lessons. */
  personal?: { prefix: string; shown(memory: Memory): Memory };
}

export interface SyncOptions {
  files: readonly RuleFile[];
  answered: readonly Rule[];
  /** Whether this run speaks for that file, so that a rule which it no longer finds there is gone. */
  covers(file: string): boolean;
  project: Storage;
  dryRun: boolean;
}

export function copiesIn(memories: readonly Memory[]): Copy[] {
  return memories.flatMap((memory) => {
    const imported = importedOf(memory);
    return imported ? { memory, imported } : [];
  });
}

export async function syncCopies(target: CopyTarget, options: SyncOptions): Promise<Synced> {
  const planned = await plan(target, options);
  // With memories and nothing to change, an interrupted run may still have left the index behind.
  if (options.dryRun || planned.changes.length + planned.memories.length === 0) return planned;
  return inTurn(
    target.storage,
    () => plan(target, options),
    async ({ changes }) => {
      // The list goes last: a rule that is in it and has no memory would count as forgotten.
      await target.store.apply({ changes: changes.filter(({ path }) => path !== SEEN_RULES_PATH) });
      await applyChanges(
        target.storage,
        changes.filter(({ path }) => path === SEEN_RULES_PATH),
      );
    },
  );
}

async function plan({ storage, store, personal }: CopyTarget, options: SyncOptions): Promise<Synced> {
  const { files, answered, covers, project } = options;
  const { memories: stored, diagnostics } = await store.list();
  const all = copiesIn(stored);
  const unreadable = diagnostics.filter(({ file }) => isMemoryPath(file) && !stored.some(({ path }) => path === file));
  const seen = await readSeenRules(storage);
  const held = new Set(all.map(({ imported }) => `${imported.file} ${imported.hash}`));
  // A copy that no longer parses counts as deleted, so it is not made a second time.
  const deleted = seen.passages.filter(({ hash, file }) => !held.has(`${file} ${hash}`));
  const copies = all.filter(({ imported }) => covers(imported.file));
  const { rules, orphans, forgotten } = matchCopies(files, answered, copies, deleted);

  const taken = new Set([...stored.map(({ slug }) => slug), ...unreadable.map(({ file }) => slugOf(file))]);
  const steps: { operation: MemoryOperation; kept: string[] }[] = [];
  for (const { rule, copy } of rules) {
    const named = personal ? undefined : await findNamedFiles(project, rule.description, "existence");
    if (copy) steps.push(planFollowing(rule, copy, named));
    else {
      const { action, input } = planNew(rule, named);
      const slug = personal && freeSlug(personal.prefix + (slugify(rule.title) || rule.hash), taken);
      steps.push({ operation: { action, input: { ...input, slug } }, kept: [] });
    }
  }
  const removals = orphans.flatMap((copy) => {
    const operation = planRemoval(copy);
    return operation ? { operation, ...copy } : [];
  });
  const { results, changes } = await store.plan([...steps, ...removals].map(({ operation }) => operation));

  const shown = (memory: Memory): MemoryName => toName(personal?.shown(memory) ?? memory);
  const memories = rules.map(({ rule, copy }, place): ImportedRule => {
    const memory = results[place]?.memory as Memory;
    const { file, from, to } = rule;
    return {
      ...shown(memory),
      source: { file, from, to },
      status: copy ? statusOf(copy.memory, memory) : "created",
      firesOn: toEntry(memory).firesOn,
      byAgent: importedOf(memory)?.agent === "current",
      suggestsBlock: rule.suggestsBlock && memory.fields.when !== undefined && !blocks(memory),
      kept: steps[place]?.kept ?? [],
      personal: personal !== undefined,
    };
  });
  const passages = [...seen.passages.filter(({ file }) => !covers(file)), ...deleted, ...rules.map(({ rule }) => rule)];
  return {
    memories,
    removed: removals.map(({ operation, memory, isMerged }) => ({
      ...shown(memory),
      archived: operation.action === "update",
      blocked: blocks(memory),
      merged: isMerged,
    })),
    forgotten: unreadable.length > 0 ? 0 : forgotten.length,
    diagnostics: unreadable,
    changes: [...changes, ...planSeenRules(seen.text, passages)],
  };
}

function statusOf(before: Memory, after: Memory): ImportedRule["status"] {
  const differs = (partsOf: (memory: Memory) => unknown): boolean =>
    JSON.stringify(partsOf(before)) !== JSON.stringify(partsOf(after));
  const substance = (memory: Memory): unknown[] => {
    const { title, body, type, fields } = memory;
    return [title, body, type, fields.when, importedOf(memory)?.hash, importedOf(memory)?.agent];
  };
  return differs(substance) ? "updated" : differs(importedOf) ? "moved" : "unchanged";
}

function freeSlug(stem: string, taken: Set<string>): string {
  let slug = stem;
  for (let number = 2; taken.has(slug); number++) slug = `${stem}-${number}`;
  taken.add(slug);
  return slug;
}
