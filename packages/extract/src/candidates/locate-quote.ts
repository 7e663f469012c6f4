import { maskSecrets } from "@mem/core";
import { oneLine } from "@mem/core/internal";
import { setCosine } from "@mem/core/internal/text";
import { tokenize } from "@mem/core/text";
import type { Evidence, WorkFile } from "../work-file.js";

const MOST_LINES = 8;
// A word or two stands in almost any text, and so proves nothing.
const SHORTEST_QUOTE_BYTES = 12;
/** Dashes, quotation marks, emphasis and comment marks, which change when a text is retyped. */
const MARKS = "\\-‐‑‒–—―−'‘’\"“”„«»`*/#";
const TOKEN = new RegExp(`\\.{3}|\\w+|[^\\s${MARKS}]`, "g");

export interface Claim {
  quote: string;
  file?: string;
  from?: number;
}

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

/** Finds where a quote really stands, and its real spelling. A claimed file and line only choose between such places. */
export function locateQuote({ file = "", quote, from = 1 }: Claim, files: readonly WorkFile[]): Evidence | undefined {
  const claimed = oneLine(maskSecrets(quote));
  const tokens = claimed.match(TOKEN) ?? [];
  if (new TextEncoder().encode(tokens.join(" ")).length < SHORTEST_QUOTE_BYTES) return undefined;
  const spellings = tokens.map((token) => (/^(?:\.{3}|…)$/.test(token) ? "(?:\\.{3}|…)" : token.replace(/\W/, "\\$&")));
  const [lead, tail] = [claimed.search(TOKEN), [...claimed].reverse().join("").search(TOKEN)];
  const pattern = new RegExp(`[ ${MARKS}]{0,${lead}}${spellings.join(`[\\s${MARKS}]*`)}[ ${MARKS}]{0,${tail}}`, "g");
  const closeness = ({ path }: WorkFile): number => (path === file ? 2 : Number(path.endsWith(`/${file}`)));
  for (const { path, text } of files.toSorted((a, b) => closeness(b) - closeness(a))) {
    pattern.lastIndex = from > 1 ? text.split("\n", from - 1).join("\n").length : 0;
    // A search that fails starts the next one from the top.
    const match = pattern.exec(text) ?? pattern.exec(text);
    if (!match) continue;
    const kept = match[0].split("\n", MOST_LINES).join("\n").trimEnd();
    const first = lineAt(text, match.index);
    return { file: path, from: first, to: first + lineAt(kept, kept.length) - 1, quote: oneLine(kept) };
  }
  return undefined;
}

/** The line that a quote which was not found most likely meant. */
export function nearestLine(quote: string, files: readonly WorkFile[]): Evidence | undefined {
  const wanted = new Set(tokenize(quote));
  let best: { likeness: number; evidence?: Evidence } = { likeness: 0 };
  for (const { path, text } of files) {
    for (const [at, line] of text.split("\n").entries()) {
      const likeness = setCosine(wanted, new Set(tokenize(line.slice(0, 2000))));
      if (likeness > best.likeness)
        best = { likeness, evidence: { file: path, from: at + 1, to: at + 1, quote: oneLine(line).slice(0, 300) } };
    }
  }
  return best.evidence;
}
