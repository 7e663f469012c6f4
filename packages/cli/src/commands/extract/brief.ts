// Replies for an agent, which pays for every token: only what it needs for its next step.
import type { Candidate, Extraction } from "@mem/extract";
import type { Reviewed } from "@mem/sdk";
import { toSnakeCase } from "../../snake-case.js";
import { formatSideEffects } from "../memories/saved.js";
import { statusOf } from "./format.js";

const MOST_SHOWN = 25;
const LONGEST_PASSAGE = 400;

export function briefExtraction(extraction: Extraction): unknown {
  const { question, items, candidates, moreCandidates, rejected, resolvedBugs, diagnostics } = extraction;
  return withoutEmpty({
    status: statusOf(extraction),
    question: items ? undefined : question,
    leftOut: leftOut(extraction),
    candidates: candidates.slice(0, MOST_SHOWN).map(briefCandidate),
    notShown: Math.max(0, candidates.length - MOST_SHOWN) + moreCandidates.length,
    rejected,
    resolvedBugs: resolvedBugs.map(({ slug, title, confidence, evidence }) => ({ slug, title, confidence, evidence })),
    diagnostics,
  });
}

export function briefReview(extraction: Extraction, plan: Reviewed, dryRun = false): unknown {
  const kept = plan.outcomes.filter(({ outcome }) => outcome !== "skipped");
  return withoutEmpty({
    status: statusOf(extraction, plan),
    dryRun,
    leftOut: leftOut(extraction),
    outcomes: kept.map(({ candidate, outcome, slug, arrives }) => ({
      candidate,
      outcome,
      ...(dryRun ? {} : { slug }),
      arrives,
    })),
    skipped: plan.outcomes.length - kept.length,
    forgotten: plan.forgotten,
    sideEffects: formatSideEffects(plan),
    questions: plan.questions,
    unworded: plan.unworded,
  });
}

function briefCandidate(candidate: Candidate): unknown {
  const { id, type, title, description, evidence, needsWords, caution, nearest, alsoFrom = [] } = candidate;
  return withoutEmpty({
    id,
    ...(!needsWords && { type, title }),
    passage: description.length > LONGEST_PASSAGE ? `${description.slice(0, LONGEST_PASSAGE)}…` : description,
    at: `${evidence[0]?.file}:${evidence[0]?.from}`,
    alsoFrom: alsoFrom.map(({ source }) => source),
    caution,
    nearest: nearest
      .filter(({ relation }, i) => i === 0 || /conflict|duplicate/.test(relation))
      .map(({ slug, title, relation, references }) => ({ slug, title, relation, references })),
  });
}

function leftOut({ items = [] }: Extraction): unknown[] {
  return items.flatMap(({ source, question, error }) => (question || error ? { source, question, error } : []));
}

function withoutEmpty(fields: Record<string, unknown>): unknown {
  const entries = Object.entries(fields).filter(([key, value]) =>
    Array.isArray(value) && key !== "candidates" ? value.length > 0 : value,
  );
  return toSnakeCase(Object.fromEntries(entries));
}
