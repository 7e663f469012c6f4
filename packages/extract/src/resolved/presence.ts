import type { Git } from "@mem/core";
import { blockAt, defines, hasPattern, isImport, tokensOf } from "./code.js";
import type { Snippet } from "./red-flag.js";
import { filesWithWord } from "./working-tree.js";

/** Where a snippet stands today. */
export interface Presence {
  snippet: Snippet;
  /** The lines around each use. */
  uses: { path: string; around: string[] }[];
  /** Its definition, when it is one of the project's own names. */
  definition?: { path: string; block: string[] };
}

const LINES_AROUND = 4;

/** Looks for each snippet in the working tree. Gives `undefined` when that cannot be done. */
export async function locateAll(
  snippets: readonly Snippet[],
  git: Git,
  isWanted: (path: string) => boolean,
): Promise<Presence[] | undefined> {
  const presences: Presence[] = [];
  for (const snippet of snippets) {
    const { tokens } = snippet;
    const anchor = tokens.reduce(
      (longest, token) => (token.length > longest.length && token !== '"' ? token : longest),
      "",
    );
    const files = await filesWithWord(git, anchor, isWanted);
    if (!files) return undefined;
    const presence: Presence = { snippet, uses: [] };
    for (const { path, lines } of files) {
      const read = (from: number, to: number): string[] => tokensOf(lines.slice(Math.max(0, from), to).join("\n"));
      for (const [at, line] of lines.entries()) {
        if (!line.includes(anchor) || isImport(line)) continue;
        if (tokens.length === 1 && defines(line, anchor))
          presence.definition = { path, block: tokensOf(blockAt(lines, at).join("\n")) };
        // A formatter may have spread the snippet over several lines.
        const around = read(at - LINES_AROUND, at + LINES_AROUND + 1);
        if (hasPattern(around, tokens)) presence.uses.push({ path, around: statementAround(lines, at) });
      }
    }
    presences.push(presence);
  }
  return presences;
}

/** A line with its continuation, and the line before it, which may wrap or guard it. */
function statementAround(lines: readonly string[], at: number): string[] {
  const before = lines[at - 1] ?? "";
  const wraps = /[{(:>]\s*$/.test(before);
  return tokensOf([wraps ? before : "", ...blockAt(lines, at)].join("\n"));
}
