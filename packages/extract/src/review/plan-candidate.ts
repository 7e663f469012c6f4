import { MemError, type Memory, type MemoryInput, type Question } from "@mem/core";
import { oneLine } from "@mem/core/internal";
import { CANDIDATES_KEY, candidateKey } from "../candidates/history.js";
import type { Lesson } from "../compare/relate.js";
import type { Candidate, NearMemory } from "../extraction.js";
import { placeOf } from "../work-file.js";
import type { CandidateDecision, Settlement } from "./decisions.js";
import type { CandidateOutcome } from "./review-plan.js";
import { conflictQuestion, finishKeepingBoth, type Ledger, matchSettlements, settle } from "./settle.js";

export interface CandidateContext {
  ledger: Ledger;
  findNear(lesson: Lesson): NearMemory[];
  /** The memories that earlier reviews made, by candidate key. */
  saved: ReadonlyMap<string, Memory>;
  triggersFor?(lesson: Lesson): Record<string, unknown> | undefined;
}

/** Records what the decisions on one candidate come to, or returns the question that still stands in the way. */
export async function planCandidate(
  candidate: Candidate,
  decisions: readonly CandidateDecision[],
  { ledger, findNear, saved, triggersFor = ownTriggers }: CandidateContext,
): Promise<CandidateOutcome | Question> {
  const edit: CandidateDecision["edit"] = Object.assign({}, ...decisions.map((decision) => definedOnly(decision.edit)));
  const lesson = { ...candidate, ...edit };
  const named = { candidate: candidate.id, title: lesson.title };
  const discards = decisions.filter(({ action }) => action === "skip" || action === "keep-existing");
  if (discards.length > 0 && discards.length < decisions.length) {
    throw new MemError("invalid_input", `The decisions on ${candidate.id} both discard it and save it. Choose one.`);
  }
  if (discards.length > 0) return { ...named, outcome: "skipped" };

  // An edit, or a memory that was added since the extraction, can bring a duplicate or a conflict of its own.
  const known = candidate.conflicts.filter(({ slug }) => ledger.current(slug));
  const nearest = [
    ...known,
    ...findNear(lesson).filter((near) => !known.some(({ slug }) => slug === near.slug)),
    ...candidate.nearest.filter(({ relation }) => relation === "near-duplicate"),
  ];
  const settlements = decisions.filter(
    (decision): decision is CandidateDecision & Settlement => decision.action !== "accept",
  );
  const twin = settlements.length === 0 ? nearest.find(({ relation }) => relation === "duplicate") : undefined;
  const holder = saved.get(candidateKey(candidate.source, candidate.id)) ?? twin;
  if (holder) {
    await finishKeepingBoth(holder.slug, settlements, ledger);
    return { ...named, outcome: "already_stored", slug: holder.slug, path: holder.path };
  }

  const { rulings, unsettled } = matchSettlements(settlements, nearest, ledger);
  if (unsettled.length > 0) return conflictQuestion(candidate.id, lesson.title, unsettled);

  const wantsTriggers = decisions.every((decision) => decision.triggers !== false);
  const triggers = wantsTriggers ? triggersFor(lesson) : undefined;
  const isMerge = rulings.some(({ action }) => action === "merge");
  const memory = await settle(toInput(isMerge ? candidate : lesson, triggers), rulings, ledger, edit);
  const outcome = isMerge ? "merged" : rulings.some(({ action }) => action === "replace") ? "replaced" : "created";
  const savedTriggers = Object.keys(triggers ?? {}).every(
    (key) => JSON.stringify(memory?.fields[key]) === JSON.stringify(triggers?.[key]),
  );
  const originalPath = memory && ledger.originalPath(memory.slug);
  return {
    ...named,
    outcome,
    slug: memory?.slug,
    path: memory?.path,
    ...(originalPath && { originalPath }),
    ...(triggers && savedTriggers && { triggers }),
  };
}

function ownTriggers({ when }: Lesson & Pick<Candidate, "when">): Record<string, unknown> | undefined {
  return when && { when };
}

function toInput(candidate: Omit<Candidate, keyof Lesson> & Lesson, triggers: object | undefined): MemoryInput {
  const { id, type, title, description, tags, scope, source, rationale, evidence, alsoFrom = [] } = candidate;
  const passages = evidence.map((cited) => `- ${placeOf(cited)}\n  > ${oneLine(cited.quote)}`);
  const body = `${description}\n\n## Evidence\n\n${rationale}\n\n${passages.join("\n")}`;
  const keys = [{ source, id }, ...alsoFrom].map((each) => candidateKey(each.source, each.id));
  return { type, title, description, tags, scope, source, body, fields: { [CANDIDATES_KEY]: keys, ...triggers } };
}

function definedOnly<T extends object>(values: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}
