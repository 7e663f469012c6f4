import type { Memory } from "@mem/core";
import { isRecord } from "@mem/core/internal";
import type { TriggerMemory } from "@mem/triggers";
import { ruleOf } from "@mem/triggers/internal/joined";
import type { Basis, Passage } from "../loop/stored-rule.js";

/** The `imported` field of a memory that is the copy of a rule. */
export interface ImportedField extends Passage {
  /** The hash of each part as the import wrote it. Once a part differs, it is a person's to change. */
  wrote: Record<string, unknown>;
  /** Set where an agent wrote the `when`: for these words, or for the rule's `earlier` ones. */
  agent?: "current" | "earlier";
  /** The file is no rule file of a host, and was imported by name. */
  named?: boolean;
  /** The rule went, and the copy was archived because a person had changed it. */
  gone?: boolean;
}

const MOST_NAMED_FILES = 5;

/** The file may have been edited by hand, so a field of another shape counts as absent. */
export function importedOf({ fields: { imported } }: Pick<Memory, "fields">): ImportedField | undefined {
  if (!isRecord(imported)) return undefined;
  const { file, from, to, hash, wrote } = imported;
  const isSpan = Number.isInteger(from) && Number.isInteger(to);
  if (typeof file !== "string" || typeof hash !== "string" || !isSpan) return undefined;
  return { ...imported, file, from: Number(from), to: Number(to), hash, wrote: isRecord(wrote) ? wrote : {} };
}

export function basisOf(memory: Memory, rule: TriggerMemory = ruleOf(memory).memory): Basis | undefined {
  const imported = importedOf(memory);
  const { source, sourceHash: hash, store } = rule;
  const named = Object.entries(isRecord(memory.fields.named_files) ? memory.fields.named_files : {});
  // In a store that projects share, a relative path may be another project's.
  const isCheckable = source?.startsWith("auto-memory:") || (store === "local" && !/^~|:/.test(source ?? ""));
  const basis: Basis = {};
  if (imported && !imported.gone)
    basis.passage = { file: imported.file, from: imported.from, to: imported.to, hash: imported.hash };
  if (source && hash?.startsWith("sha256:") && isCheckable) basis.note = { source, hash };
  if (named.length > 0)
    basis.files = Object.fromEntries(
      named.slice(0, MOST_NAMED_FILES).map(([path, held]) => [path, String(held ?? "")]),
    );
  return Object.keys(basis).length > 0 ? basis : undefined;
}
