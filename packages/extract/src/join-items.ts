import { createLessonIndex } from "./compare/lesson-index.js";
import type { Candidate, Extraction, ItemResult } from "./extraction.js";

/** The first of these that any item has is the status of them all. */
const STATUSES = ["ok", "already_captured", "nothing_found", "needs_user_input"] as const;
const MOST_EVIDENCE = 6;
const NEAREST_JOINED = 10;

/** Several items' extractions as one. A lesson that more than one of them teaches is offered once, and credits each. */
export function joinItems(parts: readonly Extraction[], failed: readonly ItemResult[], unitOfWork: string): Extraction {
  const items = [...parts.map(toItemResult), ...failed];
  const read = parts.filter(({ question }) => !question);
  const verified = parts.filter(({ verification }) => verification.complete).length;
  const candidates = joinRepeats(read.flatMap((part) => part.candidates));
  const more = read.flatMap((part) => part.moreCandidates);
  const question = read.length === 0 && parts[0]?.question;
  const status = STATUSES.find((wanted) => parts.some((part) => part.status === wanted));
  // When items disagree about a red flag, keep the lower confidence: a "likely" one is deleted without asking.
  const bugs = read
    .flatMap(({ resolvedBugs }) => resolvedBugs)
    .sort((a, b) => a.confidence.localeCompare(b.confidence));
  return {
    status: status ?? (items.length === 0 ? "already_captured" : "nothing_found"),
    ...(question && { question }),
    source: items.map(({ source }) => source).join(", "),
    unitOfWork,
    verification: { complete: verified === items.length, signal: `${verified} of ${items.length} are complete` },
    comparedWith: read[0]?.comparedWith ?? 0,
    items,
    candidates: candidates.map((each, i) => ({ ...each, rank: i + 1 })),
    moreCandidates: more.map((each, i) => ({ ...each, rank: candidates.length + i + 1 })),
    duplicates: read.flatMap(({ duplicates }) => duplicates),
    rejected: read.flatMap(({ rejected }) => rejected),
    resolvedBugs: [...new Map(bugs.map((bug) => [bug.slug, bug])).values()],
    diagnostics: parts.flatMap(({ diagnostics }) => diagnostics),
  };
}

function toItemResult({ source, status, question, verification, changes, summaryFolder }: Extraction): ItemResult {
  return { source, status, question, verification, changes, summaryFolder };
}

function joinRepeats(candidates: readonly Candidate[]): Candidate[] {
  const index = createLessonIndex(candidates);
  const open = new Set(candidates);
  const joined = new Map<Candidate, Candidate>();
  // Worded candidates go first, so that each group of repeats is represented by one of them.
  for (const first of candidates.toSorted((a, b) => Number(a.needsWords ?? 0) - Number(b.needsWords ?? 0))) {
    if (!open.delete(first)) continue;
    const repeats = index
      .nearest(first, NEAREST_JOINED)
      .filter(({ relation, lesson }) => /duplicate/.test(relation) && lesson.source !== first.source)
      .map(({ lesson }) => lesson)
      .filter((other) => other.conflicts.length <= first.conflicts.length && open.delete(other));
    joined.set(first, repeats.length > 0 ? withRepeats(first, repeats) : first);
  }
  return candidates
    .flatMap((candidate) => joined.get(candidate) ?? [])
    .sort((a, b) => (b.alsoFrom?.length ?? 0) - (a.alsoFrom?.length ?? 0));
}

function withRepeats(first: Candidate, repeats: readonly Candidate[]): Candidate {
  const caution = [first, ...repeats].find((each) => each.caution)?.caution;
  return {
    ...first,
    ...(caution && { caution }),
    scope: repeats.every(({ scope }) => scope === first.scope) ? first.scope : "base",
    rationale: `${first.rationale} Also taught by ${[...new Set(repeats.map(({ source }) => source))].join(", ")}.`,
    evidence: [...first.evidence, ...repeats.flatMap(({ evidence }) => evidence.slice(0, 1))].slice(0, MOST_EVIDENCE),
    alsoFrom: repeats.map(({ source, id }) => ({ source, id })),
  };
}
