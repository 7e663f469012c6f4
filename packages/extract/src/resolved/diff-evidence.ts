import type { Git } from "@mem/core";
import { hasPattern, isName } from "./code.js";
import { type CodeChange, changesCode, fitToDiff, growth, isDisguised, reappears } from "./code-change.js";
import type { Finding } from "./finding.js";
import { locateAll, type Presence } from "./presence.js";
import { type Reach, reachOf } from "./reach.js";
import type { RedFlag, Snippet } from "./red-flag.js";

/** What the diff did with the code that a red flag names. */
interface Edits {
  reach: Reach;
  removed: Snippet[];
  remedies: Snippet[];
}

/** What the changed code shows about one red flag. */
export async function weighDiff(
  flag: RedFlag,
  changes: readonly CodeChange[],
  git?: Git,
): Promise<Finding | undefined> {
  const reach = reachOf(flag, changes);
  const snippets = flag.snippets.map((snippet) => fitToDiff(snippet, reach.relevant));
  const problems = snippets.filter((snippet) => !isRemedy(snippet));
  const removed = problems.filter((snippet) => growth(snippet, reach.relevant) < 0);
  const remedies = snippets.filter((s) => isRemedy(s) && growth(s, reach.relevant) > 0 && growth(s, reach.code) > 0);
  if (removed.length + remedies.length === 0) return touched(flag, reach);

  const edits = { reach, removed, remedies };
  const possibly = (doubt: string, gone = removed[0]): Finding => ({
    confidence: "possibly",
    evidence: `${summarize(edits, gone)}${doubt}.`,
  });
  const presences = git && (await locateAll([...problems, ...remedies], git, reach.includes));
  if (!presences) return possibly("; whether the problem remains elsewhere is not known");

  const additions = snippets.filter(({ role }) => role === "addition");
  const remaining = presences.find((presence) => isUncured(presence, additions, edits));
  if (remaining) return { ...possibly(`, but ${stillThere(remaining)}`), isContrary: true };

  const gone = removed.filter((snippet) => presences.some((p) => p.snippet === snippet && p.uses.length === 0));
  const fixed = gone.find((snippet) => isDealtWith(snippet, edits));
  if (fixed)
    return {
      confidence: "likely",
      evidence: `${summarize(edits, fixed)}; none is left${reach.isLocal ? " there" : ""}.`,
    };
  if (gone.length > 0) return possibly(", but that code may only have been moved or renamed", gone[0]);

  const isInPlace = remedies.some((remedy) => isWhereNeeded(remedy, presences, growth(remedy, reach.named)));
  return { ...possibly(""), confidence: isInPlace ? "likely" : "possibly" };
}

/** Checks a claimed fix: is the code that the red flag blames still there? */
export async function findLeftover(
  flag: RedFlag,
  changes: readonly CodeChange[],
  git: Git,
): Promise<Finding | undefined> {
  const blamed = flag.snippets.filter(({ role }) => role === "bad");
  const presences = await locateAll(blamed, git, reachOf(flag, changes).includes);
  const remaining = presences?.find(({ uses }) => uses.length > 0);
  return remaining && { confidence: "possibly", evidence: `${stillThere(remaining)}.`, isContrary: true };
}

function summarize({ reach, remedies: [remedy] }: Edits, gone: Snippet | undefined): string {
  const fileWhere = (snippet: Snippet, sign: number): string | undefined =>
    reach.relevant.find((change) => growth(snippet, [change]) * sign > 0)?.file.path;
  const removal = gone && `removes \`${gone.written}\` from ${fileWhere(gone, -1)}`;
  const addition = remedy && `adds the recommended \`${remedy.written}\` to ${fileWhere(remedy, 1)}`;
  return `The diff ${[removal, addition].filter(Boolean).join(" and ")}`;
}

function stillThere({ snippet, uses }: Presence): string {
  return `\`${snippet.written}\` is still in ${uses[0]?.path}`;
}

function isRemedy({ role }: Snippet): boolean {
  return role === "replacement" || role === "addition";
}

function isDealtWith(snippet: Snippet, { reach, remedies }: Edits): boolean {
  const sources = reach.relevant.filter((change) => growth(snippet, [change]) < 0);
  const isReplaced = remedies.some((remedy) => remedy.role === "replacement" && growth(remedy, sources) > 0);
  if (isReplaced) return !reappears(snippet, sources, reach.code);
  return isCulprit(snippet) && !reappears(snippet, sources, reach.code) && !isDisguised(snippet, sources, reach.code);
}

/** Whether the red flag blames this code, rather than mentions it in passing. */
function isCulprit({ role, inTitle, tokens }: Snippet): boolean {
  return role === "bad" || inTitle || tokens.some((token) => !isName(token) && token !== ".");
}

function isUncured(
  { snippet, uses, definition }: Presence,
  additions: readonly Snippet[],
  { remedies, removed }: Edits,
): boolean {
  const isSuspect = snippet.role === "bad" || (snippet.role === "involved" && !definition);
  if (!isSuspect || uses.length === 0) return false;
  if (snippet.role === "bad" || (removed.includes(snippet) && isCulprit(snippet) && remedies.length === 0)) return true;
  const isOutweighed = removed.some((other) => other !== snippet && (other.role === "bad" || remedies.length > 0));
  if (isOutweighed) return false;
  if (additions.length === 0) return snippet.inTitle;
  const isCured = (around: string[]): boolean => additions.some(({ tokens }) => hasPattern(around, tokens));
  return isCulprit(snippet) && !uses.every(({ around }) => isCured(around));
}

/** A remedy counts inside the function that the red flag names, beside the code it names, or else in the file it names. */
function isWhereNeeded(remedy: Snippet, presences: readonly Presence[], addedToNamedFiles: number): boolean {
  const { tokens, role } = remedy;
  const problems = presences.filter(({ snippet }) => !isRemedy(snippet));
  const blocks = problems.flatMap(({ definition }) => (definition ? [definition.block] : []));
  if (blocks.length > 0) return blocks.some((block) => hasPattern(block, tokens));
  const sites = problems.flatMap(({ snippet, uses }) =>
    snippet.role === "involved" && isCulprit(snippet) ? uses : [],
  );
  if (sites.length > 0) return role === "addition" && sites.every(({ around }) => hasPattern(around, tokens));
  // If the file already used it, one more use is no evidence of a fix.
  const useCount = presences.find(({ snippet }) => snippet === remedy)?.uses.length ?? 0;
  const isEverydayWord = /^[a-z]+$/.test(remedy.written);
  return addedToNamedFiles > 0 && useCount <= addedToNamedFiles && !isEverydayWord;
}

function touched(flag: RedFlag, { named, relevant }: Reach): Finding | undefined {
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
  const { blamedWord: written } = flag;
  if (!written) return undefined;
  const blamed: Snippet = { written, tokens: [written], role: "bad", inTitle: true };
  const source = growth(blamed, relevant) < 0 ? relevant.find((change) => growth(blamed, [change]) < 0) : undefined;
  return source && { confidence: "possibly", evidence: `The diff removes \`${written}\` from ${source.file.path}.` };
}
