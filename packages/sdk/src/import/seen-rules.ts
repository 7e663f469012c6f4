import type { FileChange, Storage } from "@mem/core";
import { compareText, readText } from "@mem/core/internal";
import type { Passage } from "@mem/hooks/internal";

export const SEEN_RULES_PATH = ".crux/imported-rules.txt";

const HEADER =
  "# The rules that `mem import` has seen, so that a forgotten one stays away. Delete this file to get them back.";

/** The list has no line numbers, so that it changes only when a rule does. */
export async function readSeenRules(storage: Storage): Promise<{ text: string | null; passages: Passage[] }> {
  const text = (await readText(storage, SEEN_RULES_PATH)) ?? null;
  const rows = [...(text ?? "").matchAll(/^(\S.*) ([0-9a-f]{13,})[ \t]*$/gm)];
  return { text, passages: rows.map(([, file = "", hash = ""]) => ({ file, hash, from: 1, to: 1 })) };
}

export function planSeenRules(before: string | null, passages: readonly Passage[]): FileChange[] {
  const rows = new Set(passages.map(({ file, hash }) => `${file} ${hash}`));
  const after = `${[HEADER, ...[...rows].sort(compareText)].join("\n")}\n`;
  if (rows.size === 0) return before === null ? [] : [{ action: "delete", path: SEEN_RULES_PATH, before }];
  return after === before ? [] : [{ action: "write", path: SEEN_RULES_PATH, before, after }];
}
