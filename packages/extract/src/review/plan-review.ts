import {
  type Config,
  createConfig,
  createMemoryStore,
  type FileChange,
  MemError,
  type Question,
  type Storage,
} from "@mem/core";
import { formatDay, parseBoolean, slugOf } from "@mem/core/internal";
import { candidateIdsOf } from "../candidates/history.js";
import { createNearFinder } from "../candidates/near-memories.js";
import { type Lesson, relate } from "../compare/relate.js";
import type { Candidate, Extraction, ResolvedBug } from "../extraction.js";
import { type BugDecision, type CandidateDecision, checkDecisions, type Decision } from "./decisions.js";
import { planSummary } from "./dream-summary.js";
import { createLedger } from "./ledger.js";
import { planCandidate } from "./plan-candidate.js";
import type { ReviewPlan } from "./review-plan.js";

/** Where the memories are. */
export interface ProjectOptions {
  /** Rooted at the project. */
  storage: Storage;
  /** Default: `createConfig()`. */
  config?: Config;
  /** Default: the system clock. */
  now?: () => Date;
}

/** Options of `planReview`. */
export interface ReviewOptions extends ProjectOptions {
  extraction: Extraction;
  /** What has no decision is left alone. Default: none. */
  decisions?: readonly Decision[];
  /** Also accept each candidate without a conflict or a caution, and forget each `likely` resolved bug. Default: `false`. */
  yolo?: boolean;
  /** Gives the front matter fields that make an accepted lesson fire. Default: none. */
  triggersFor?(lesson: Lesson): Record<string, unknown> | undefined;
}

/** Turns decisions on an extraction into a plan. It writes nothing. */
export async function planReview(options: ReviewOptions): Promise<ReviewPlan> {
  const { storage, config = createConfig(), now = () => new Date(), extraction, yolo = false, triggersFor } = options;
  const { onCandidates, onBugs } = checkDecisions(options.decisions ?? []);
  const store = createMemoryStore({ storage, config, now });
  const { memories } = await store.list();
  const ledger = createLedger(store, memories);
  const saved = new Map(memories.flatMap((memory) => candidateIdsOf(memory).map((key) => [key, memory] as const)));
  const context = { ledger, saved, triggersFor, findNear: createNearFinder(memories) };
  const review: Pick<ReviewPlan, "outcomes" | "forgotten" | "questions"> = {
    outcomes: [],
    forgotten: [],
    questions: [],
  };
  checkTargets(extraction, onCandidates, onBugs, (slug) => ledger.current(slug) !== undefined);

  for (const { id, title, memoryPath: path } of extraction.duplicates) {
    if (onCandidates.some(({ candidate }) => candidate === id)) {
      review.outcomes.push({ candidate: id, title, outcome: "already_stored", slug: slugOf(path), path });
    }
  }

  const accepted: Candidate[] = [];
  for (const candidate of [...extraction.candidates, ...extraction.moreCandidates]) {
    const decisions = onCandidates.filter((decision) => decision.candidate === candidate.id);
    const automatic = decisions.length === 0;
    if (automatic && !(yolo && extraction.candidates.includes(candidate))) continue;
    const doubt = automatic ? doubtAbout(candidate, accepted) : undefined;
    const result =
      doubt ??
      (await planCandidate(
        candidate,
        automatic ? [{ candidate: candidate.id, action: "accept" }] : decisions,
        context,
      ));
    if (!("outcome" in result)) review.questions.push(result);
    else {
      const { originalPath } =
        result.outcome === "replaced" || result.outcome === "merged"
          ? (ledger.plan().results.findLast((step) => step.slug === result.slug && step.originalPath) ?? {})
          : {};
      review.outcomes.push({ ...result, ...(originalPath && { originalPath }) });
      if (result.outcome !== "skipped") accepted.push(candidate);
    }
  }

  const disputed = new Set(extraction.candidates.flatMap(({ conflicts }) => conflicts.map(({ slug }) => slug)));
  for (const bug of extraction.resolvedBugs) {
    const memory = ledger.current(bug.slug);
    // A red flag that was just rewritten is no longer the one that the evidence was about.
    if (!memory || ledger.plan().results.some(({ slug, originalPath }) => slug === bug.slug && originalPath)) continue;
    const decided = onBugs.find((decision) => slugOf(decision.memory) === bug.slug)?.action;
    const isSafe = bug.confidence === "likely" && !disputed.has(bug.slug) && !parseBoolean(memory.fields.pinned);
    if (decided === "forget" || (!decided && yolo && isSafe)) {
      await ledger.add({ action: "forget", slug: bug.slug, keepOriginal: true });
      review.forgotten.push({
        slug: bug.slug,
        title: bug.title,
        path: memory.path,
        originalPath: ledger.plan().results.at(-1)?.originalPath ?? "",
      });
    } else if (!decided && yolo) review.questions.push(bugQuestion(bug));
  }

  const { changes } = ledger.plan();
  const skipsAnew = review.outcomes.some(
    ({ candidate, outcome }) => outcome === "skipped" && extraction.candidates.some(({ id }) => id === candidate),
  );
  const summary =
    changes.length > 0 || skipsAnew
      ? await planSummary(review, { storage, config, extraction, today: formatDay(now()) })
      : undefined;
  const status = review.questions.length > 0 ? "needs_user_input" : "ok";
  return { status, ...review, summaryPath: summary?.path, changes: summary ? [...changes, summary] : changes };
}

/** Carries out a plan from `planReview` or `planRemember`, and updates the index. Applying it twice adds nothing. */
export function applyReview({
  plan,
  ...project
}: ProjectOptions & { plan: { changes: readonly FileChange[] } }): Promise<void> {
  return createMemoryStore(project).apply(plan);
}

function checkTargets(
  extraction: Extraction,
  onCandidates: CandidateDecision[],
  onBugs: BugDecision[],
  exists: (slug: string) => boolean,
): void {
  if (extraction.question)
    throw new MemError("invalid_argument", `The extraction is waiting for an answer: ${extraction.question.message}`);
  const ids = [...extraction.candidates, ...extraction.moreCandidates, ...extraction.duplicates].map(({ id }) => id);
  const unknown = onCandidates.find(({ candidate }) => !ids.includes(candidate));
  if (unknown) {
    const message = `There is no candidate "${unknown.candidate}". The ids are ${ids.slice(0, 20).join(", ") || "none"}; they change when the work item does.`;
    throw new MemError("invalid_input", message);
  }
  // A red flag that is gone was forgotten by an earlier run of the same decisions.
  const stray = onBugs
    .map(({ memory }) => slugOf(memory))
    .find((slug) => exists(slug) && !extraction.resolvedBugs.some((bug) => bug.slug === slug));
  if (stray)
    throw new MemError(
      "invalid_input",
      `"${stray}" is not among the resolved bugs. To delete it anyway, use \`mem forget\`.`,
    );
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

function bugQuestion({ slug, title, confidence }: ResolvedBug): Question {
  const options = [
    { id: "forget", label: "Forget it" },
    { id: "keep", label: "Keep it" },
  ];
  return { id: slug, message: `The red flag "${title}" is ${confidence} resolved.`, options };
}
