import type { Question } from "@mem/core";
import { slugOf } from "@mem/core/internal";
import { relate } from "../compare/relate.js";
import type { Candidate, Extraction } from "../extraction.js";
import type { CandidateDecision } from "./decisions.js";
import { type CandidateContext, planCandidate } from "./plan-candidate.js";
import type { CandidateOutcome, ReviewPlan } from "./review-plan.js";

/** Goes through the candidates that have a decision and, under `yolo`, the other listed ones. */
export async function reviewCandidates(
  { candidates, moreCandidates, duplicates }: Extraction,
  decisions: readonly CandidateDecision[],
  yolo: boolean,
  context: CandidateContext,
): Promise<Pick<ReviewPlan, "outcomes" | "questions">> {
  const decisionsOn = (id: string): CandidateDecision[] => decisions.filter(({ candidate }) => candidate === id);
  const outcomes: CandidateOutcome[] = duplicates
    .filter(({ id }) => decisionsOn(id).length > 0)
    .map(({ id, title, memoryPath: path }) => ({
      candidate: id,
      title,
      outcome: "already_stored",
      slug: slugOf(path),
      path,
    }));
  const questions: Question[] = [];
  const accepted: Candidate[] = [];

  async function decide(candidate: Candidate): Promise<CandidateOutcome | Question | undefined> {
    const given = decisionsOn(candidate.id);
    if (given.length > 0) return planCandidate(candidate, given, context);
    if (!yolo || !candidates.includes(candidate) || candidate.needsWords) return undefined;
    return (
      doubtAbout(candidate, accepted) ??
      planCandidate(candidate, [{ candidate: candidate.id, action: "accept" }], context)
    );
  }

  for (const candidate of [...candidates, ...moreCandidates]) {
    const result = await decide(candidate);
    if (!result) continue;
    if (!("outcome" in result)) {
      questions.push(result);
      continue;
    }
    outcomes.push(result);
    if (result.outcome !== "skipped") accepted.push(candidate);
  }
  return { outcomes, questions };
}

/** Why a candidate must wait for a person even under `yolo`, apart from a conflict with a stored memory. */
function doubtAbout(candidate: Candidate, accepted: readonly Candidate[]): Question | undefined {
  const rival = accepted.find((other) => relate(other, candidate).relation === "conflict");
  const doubt = candidate.caution ?? (rival && `It conflicts with the candidate "${rival.title}".`);
  if (!doubt) return undefined;
  const options = [
    { id: "accept", label: "Accept" },
    { id: "skip", label: "Skip" },
  ];
  return { id: candidate.id, message: `"${candidate.title}" needs a look. ${doubt}`, options };
}
