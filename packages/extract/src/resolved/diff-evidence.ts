import type { Git } from "@mem/core";
import { blockAt, defines, hasPattern, isImport, isName, isProseFile, isTestFile, tokensOf } from "./code.js";
import { type CodeChange, changesCode, growth, mayLiveOn } from "./code-change.js";
import type { Finding } from "./finding.js";
import type { RedFlag, Role, Snippet } from "./red-flag.js";
import { filesWithWord } from "./working-tree.js";

/** Where a snippet stands today. */
interface Presence {
  snippet: Snippet;
  /** The lines around each use. */
  uses: { path: string; around: string[] }[];
  /** Its definition, when it is one of the project's own names. */
  definition?: { path: string; block: string[] };
}

const LINES_AROUND = 4;

/** What the changed code shows about one red flag. */
export async function weighDiff(
  flag: RedFlag,
  changes: readonly CodeChange[],
  git?: Git,
): Promise<Finding | undefined> {
  const named = changes.filter(({ file }) => isNamed(flag, file.path) || isNamed(flag, file.oldPath ?? ""));
  const code = changes.filter(({ file }) => !isProseFile(file.path));
  const isLocal = flag.paths.some((path) => !isProseFile(path)) && !flag.isGeneral;
  const relevant = isLocal ? named.filter((change) => code.includes(change)) : code;
  const withRole = (...roles: Role[]): Snippet[] => flag.snippets.filter(({ role }) => roles.includes(role));

  const removed = withRole("bad", "involved").filter((snippet) => growth(snippet, relevant) < 0);
  const cured = relevant.filter(
    (change) => named.includes(change) || !isTestFile(change.file.path) || growsLess(removed, change),
  );
  const remedies = withRole("replacement", "addition").filter((s) => growth(s, cured) > 0 && growth(s, code) > 0);
  if (removed.length + remedies.length === 0) return touched(flag, named, relevant);

  const where = (snippet: Snippet, sign: number): CodeChange[] =>
    relevant.filter((c) => growth(snippet, [c]) * sign > 0);
  const tell = (verb: string, snippet: Snippet, sign: number): string =>
    `${verb} \`${snippet.written}\` ${sign < 0 ? "from" : "to"} ${where(snippet, sign)[0]?.file.path}`;
  const [remedy] = remedies;
  const summary = (gone = removed[0]): string =>
    `The diff ${[gone && tell("removes", gone, -1), remedy && tell("adds the recommended", remedy, 1)].filter(Boolean).join(" and ")}`;

  const searchesTests = relevant.some((change) => isTestFile(change.file.path) && growsLess(removed, change));
  const isWanted = (path: string): boolean =>
    isNamed(flag, path) ||
    named.some(({ file }) => file.path === path) ||
    (!isLocal && (searchesTests || !isTestFile(path)));
  const presences = git && (await locateAll(withRole("bad", "involved", "place"), git, isWanted));
  if (!presences)
    return { confidence: "possibly", evidence: `${summary()}; whether the problem remains elsewhere is not known.` };

  const standing = presences.filter(
    ({ snippet, definition }) => snippet.role === "bad" || (snippet.role === "involved" && !definition),
  );
  const remaining = standing.find((presence) => isUncured(presence, flag, remedies, removed));
  if (remaining) {
    const evidence = `${summary()}, but \`${remaining.snippet.written}\` is still in ${remaining.uses[0]?.path}.`;
    return { confidence: "possibly", evidence, isContrary: true };
  }

  const gone = removed.filter((snippet) => presences.some((p) => p.snippet === snippet && p.uses.length === 0));
  const isReplaced = (snippet: Snippet): boolean =>
    remedies.some((added) => added.role === "replacement" && growth(added, where(snippet, -1)) > 0) &&
    !code.some(({ added }) => hasPattern(added, snippet.tokens));
  const fixed = gone.find(
    (snippet) => isReplaced(snippet) || (isCulprit(snippet) && !mayLiveOn(snippet, where(snippet, -1), code)),
  );
  if (fixed) return { confidence: "likely", evidence: `${summary(fixed)}; none is left${isLocal ? " there" : ""}.` };
  if (gone.length > 0)
    return {
      confidence: "possibly",
      evidence: `${summary(gone[0])}, but that code may only have been moved or renamed.`,
    };

  const isInPlace = remedy !== undefined && isWhereNeeded(remedy, presences, growth(remedy, named) > 0);
  return { confidence: isInPlace ? "likely" : "possibly", evidence: `${summary()}.` };
}

function isNamed({ paths }: RedFlag, path: string): boolean {
  return paths.some((named) => path === named || path.endsWith(`/${named}`));
}

function growsLess(snippets: readonly Snippet[], change: CodeChange): boolean {
  return snippets.some((snippet) => growth(snippet, [change]) < 0);
}

/** Whether the red flag blames this code, rather than mentions it in passing. */
function isCulprit({ role, inTitle, tokens }: Snippet): boolean {
  return role === "bad" || inTitle || tokens.some((token) => !isName(token) && token !== ".");
}

function isUncured(
  { snippet, uses }: Presence,
  flag: RedFlag,
  remedies: readonly Snippet[],
  removed: readonly Snippet[],
): boolean {
  if (uses.length === 0) return false;
  if (snippet.role === "bad" || (removed.includes(snippet) && isCulprit(snippet) && remedies.length === 0)) return true;
  const additions = flag.snippets.filter(({ role }) => role === "addition");
  if (additions.length === 0)
    return snippet.inTitle && !removed.some((other) => other !== snippet && other.role === "bad");
  const isCured = (around: string[]): boolean => additions.some(({ tokens }) => hasPattern(around, tokens));
  return isCulprit(snippet) && !uses.every(({ around }) => isCured(around));
}

/** A remedy counts inside the function that the red flag names, beside the code it names, or else in the file it names. */
function isWhereNeeded({ tokens, role }: Snippet, presences: readonly Presence[], isInNamedFile: boolean): boolean {
  const blocks = presences.flatMap(({ definition }) => (definition ? [definition.block] : []));
  if (blocks.length > 0) return blocks.some((block) => hasPattern(block, tokens));
  const uses = presences.flatMap(({ snippet, uses }) => (snippet.role === "involved" ? uses : []));
  if (uses.length > 0) return role === "addition" && uses.every(({ around }) => hasPattern(around, tokens));
  const isEverydayWord = tokens.length === 1 && /^[a-z]+$/.test(tokens[0] ?? "");
  return isInNamedFile && !isEverydayWord;
}

function touched(flag: RedFlag, named: readonly CodeChange[], relevant: readonly CodeChange[]): Finding | undefined {
  const edited = named.find(changesCode);
  if (edited) {
    const verb = edited.file.status === "deleted" ? "deletes" : "changes";
    return {
      confidence: "possibly",
      evidence: `The diff ${verb} ${edited.file.oldPath ?? edited.file.path}, which this memory names.`,
    };
  }
  for (const { written, tokens } of flag.snippets.filter(({ inTitle }) => inTitle)) {
    const change = relevant.find((one) => hasPattern(one.removed, tokens) && changesCode(one));
    if (change)
      return { confidence: "possibly", evidence: `The diff changes code with \`${written}\` in ${change.file.path}.` };
  }
  return undefined;
}

async function locateAll(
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
