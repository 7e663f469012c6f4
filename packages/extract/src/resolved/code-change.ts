import type { FileDiff } from "../changes/file-diff.js";
import { defines, findPattern, hasPattern, isImport, isName, tokensOf, withoutComments } from "./code.js";
import type { Snippet } from "./red-flag.js";

/** A file's diff as tokens of code, so that comments, imports and layout do not count. */
export interface CodeChange {
  file: FileDiff;
  added: string[];
  removed: string[];
}

export function toCodeChange(file: FileDiff): CodeChange {
  const code = (lines: readonly string[]): string[] =>
    tokensOf(
      withoutComments(lines)
        .filter((line) => !isImport(line))
        .join("\n"),
    );
  return { file, added: code(file.added), removed: code(file.removed) };
}

export function changesCode({ added, removed }: CodeChange): boolean {
  return added.length !== removed.length || added.some((token, at) => token !== removed[at]);
}

/** How many more times the snippet occurs than it did. */
export function growth({ tokens }: Snippet, changes: readonly CodeChange[]): number {
  let count = 0;
  for (const { added, removed } of changes)
    count += findPattern(added, tokens).length - findPattern(removed, tokens).length;
  return count;
}

/** A call whose arguments the diff spells otherwise, such as `clone(x)`, stands for any call of that function. */
export function fitToDiff(snippet: Snippet, changes: readonly CodeChange[]): Snippet {
  const { tokens } = snippet;
  if (changes.some(({ added, removed }) => hasPattern(added, tokens) || hasPattern(removed, tokens))) return snippet;
  const isPlaceholder = (token: string, at: number): boolean =>
    tokens[at - 1] === "(" &&
    (token === "." || token === "…" || (isName(token) && /^[,)]$/.test(tokens[at + 1] ?? "")));
  const cut = tokens.findIndex(isPlaceholder);
  const onlyCloses = tokens.slice(cut + 1).every((token) => token === ")" || token === ".");
  const general = { ...snippet, tokens: tokens.slice(0, cut) };
  return cut > 1 && onlyCloses && growth(general, changes) !== 0 ? general : snippet;
}

/** Whether a snippet that has gone was added again, perhaps with other variables. */
export function reappears(snippet: Snippet, sources: readonly CodeChange[], all: readonly CodeChange[]): boolean {
  const { tokens } = snippet;
  // An argument or a variable may have been renamed; what is called may not.
  const isVariable = (at: number): boolean =>
    isName(tokens[at] ?? "") &&
    tokens[at - 1] !== "." &&
    !/^[(=:]$/.test(tokens[at + 1] ?? "") &&
    (at > 0 || tokens.length > 3);
  const hasFixedName = tokens.some((token, at) => isName(token) && !isVariable(at));
  const isWild = (at: number, token: string): boolean => isVariable(at) && isName(token);
  const holdsVariant = ({ added }: CodeChange): boolean => findPattern(added, tokens, isWild).length > 0;
  return (hasFixedName ? all : sources).some(holdsVariant) || all.some(({ added }) => hasPattern(added, tokens));
}

/** Whether a snippet that has gone was only commented out or renamed. */
export function isDisguised(snippet: Snippet, sources: readonly CodeChange[], all: readonly CodeChange[]): boolean {
  const { tokens } = snippet;
  return sources.some(({ file }) => {
    const lines = withoutComments(file.removed).filter((line) => hasPattern(tokensOf(line), tokens));
    const addedText = tokensOf(file.added.join("\n"));
    return lines.some((line) => hasPattern(addedText, tokensOf(line)) || isRenamed(snippet, line, all));
  });
}

function isRenamed({ tokens, role }: Snippet, line: string, all: readonly CodeChange[]): boolean {
  const name = tokens.findLast(isName) ?? "";
  const isOnlyName = tokens.every((token) => isName(token) || token === ".");
  if (!isOnlyName) return false;
  const old = tokensOf(line);
  const isOwn = all.some(({ file }) => file.removed.some((removed) => defines(removed, name)));
  // Calling another library function in its stead is a real change; the project's own names are only labels.
  if (!isOwn && (role === "bad" || old[old.indexOf(name) + 1] === "(")) return false;
  const isWild = (at: number, token: string): boolean => old[at] === name && isName(token);
  return (isOwn && role !== "bad") || all.some(({ added }) => findPattern(added, old, isWild).length > 0);
}
