import type { Memory, MemoryOperation, MemoryPatch } from "@mem/core";
import { isTriggerKey, NEGATION, shortHash } from "@mem/core/internal";
import { similarity } from "@mem/core/text";
import type { ImportedField } from "@mem/hooks/internal/handlers";
import { blocks } from "../memories/entry.js";

import type { Rule } from "./rules.js";

/** A memory that an earlier import made. */
export interface Copy {
  memory: Memory;
  imported: ImportedField;
}

type Part = (typeof PARTS)[number];
type Files = Record<string, string> | undefined;

const CODE_OR_NEGATION = new RegExp(`\`[^\`]*\`|${NEGATION}|\\bavoid\\b`, "gi");
const PARTS = ["title", "description", "body", "when"] as const;
const SAME_MEANING = 0.7;

export function planNew(rule: Rule, namedFiles: Files): MemoryOperation & { action: "create" } {
  const { title, description, body, when, file } = rule;
  const wrote = Object.fromEntries(PARTS.map((part) => [part, hashPart(rule[part])]));
  const imported = importedField(rule, wrote, rule.isAgents ? "current" : undefined);
  // The rule file decides how long a rule lives, so its copy does not decay.
  const fields = { when, pinned: true, imported, named_files: namedFiles };
  return { action: "create", input: { type: "core", title, description, body, source: file, fields } };
}

/** Brings a copy in step with its rule. `kept` are the parts that would have changed, were they not a person's. */
export function planFollowing(rule: Rule, copy: Copy, namedFiles: Files): { operation: MemoryOperation; kept: Part[] } {
  const { memory, imported } = copy;
  const isReworded = rule.hash !== imported.hash;
  const keepsAnswer = !rule.isAgents && imported.agent && (!isReworded || saysTheSame(rule, memory));
  const agent = rule.isAgents ? "current" : keepsAnswer ? (isReworded ? "earlier" : imported.agent) : undefined;
  const answers: Part[] = !keepsAnswer ? [] : isReworded ? ["when"] : ["when", "title"];
  const due = PARTS.filter((part) => !answers.includes(part) && hashPart(rule[part]) !== imported.wrote[part]);
  const kept = due.filter((part) => isChangedByPerson(copy, part));
  const written = due.filter((part) => !kept.includes(part));

  const { when, ...prose } = Object.fromEntries(written.map((part) => [part, rule[part]]));
  const wrote = { ...imported.wrote, ...Object.fromEntries(written.map((part) => [part, hashPart(rule[part])])) };
  // Were its lines rewritten for each edit above the rule, any two branches that edit the file would conflict here.
  const isShifted = !isReworded && rule.file === imported.file && rule.to - rule.from === imported.to - imported.from;
  const { from, to } = isShifted ? imported : rule;
  const patch: MemoryPatch = {
    ...prose,
    ...(memory.source === imported.file && { source: rule.file }),
    ...(imported.gone && memory.type === "archived" && { type: "core" }),
    fields: {
      ...(written.includes("when") && { when }),
      // Refresh the named files only when the rule's words change, so that a deleted file is still reported.
      ...(isReworded && { named_files: namedFiles }),
      imported: importedField({ ...rule, from, to }, wrote, agent),
    },
  };
  return { operation: { action: "update", slug: memory.slug, patch }, kept: isReworded || rule.isAgents ? kept : [] };
}

/**
 * Deletes the copy of a rule that is gone. One that a person edited is archived instead, and is theirs if they restore
 * it.
 */
export function planRemoval(copy: Copy): MemoryOperation | undefined {
  const { memory, imported } = copy;
  const { slug } = memory;
  if (imported.gone) return undefined;
  if (!isPersons(copy)) return { action: "forget", slug };
  return { action: "update", slug, patch: { type: "archived", fields: { imported: { ...imported, gone: true } } } };
}

export function isPersons(copy: Copy): boolean {
  return PARTS.some((part) => isChangedByPerson(copy, part));
}

export function isChangedByPerson({ memory, imported }: Copy, part: Part): boolean {
  if (part !== "when") return hashPart(memory[part]) !== imported.wrote[part];
  // A person who set a block agreed to those very conditions, and no others.
  const hasOwnTriggers =
    blocks(memory) || Object.keys(memory.fields).some((key) => key !== "when" && isTriggerKey(key));
  return hasOwnTriggers || hashPart(memory.fields.when) !== imported.wrote.when;
}

/**
 * Whether an edit left a rule's commands and negations alone, as a typo fix does. The agent's condition is then kept.
 */
function saysTheSame(rule: Rule, { description }: Memory): boolean {
  const essence = (text: string): string => String(text.match(CODE_OR_NEGATION)).toLowerCase();
  return (
    essence(rule.description) === essence(description) && similarity(rule.description, description) >= SAME_MEANING
  );
}

function importedField(rule: Rule, wrote: ImportedField["wrote"], agent: ImportedField["agent"]): ImportedField {
  const { file, from, to, hash, named } = rule;
  return { file, from, to, hash, ...(agent && { agent }), ...(named && { named }), wrote };
}

/** A short hash of one part of a copy. It starts with a letter, so that YAML reads it back as text. */
function hashPart(value: unknown): string {
  return `h${shortHash((typeof value === "string" ? value : JSON.stringify(value ?? "")).replace(/\s+/g, "")).slice(0, 6)}`;
}
