import {
  type Config,
  createConfig,
  createMemoryStore,
  type FileChange,
  MemError,
  type MemoryStore,
  type Storage,
} from "@mem/core";
import { formatDay, slugOf } from "@mem/core/internal";
import { candidateIdsOf } from "../candidates/history.js";
import { createNearFinder } from "../candidates/near-memories.js";
import type { Lesson } from "../compare/relate.js";
import type { Extraction } from "../extraction.js";
import { type BugDecision, type CandidateDecision, checkDecisions, type Decision } from "./decisions.js";
import { planSummaries } from "./dream-summary.js";
import { createLedger } from "./ledger.js";
import { reviewCandidates } from "./review-candidates.js";
import type { ReviewPlan } from "./review-plan.js";
import { reviewResolvedBugs } from "./review-resolved-bugs.js";

/** Where the memories are. */
export interface ProjectOptions {
  /** Rooted at the project. */
  storage: Storage;
  /** Default: `createConfig()`. */
  config?: Config;
  /** Default: the system clock. */
  now?: () => Date;
  /** Where the memories come from and go to. Default: the `*.memory.md` files in `storage`. */
  store?: Pick<MemoryStore, "list" | "plan" | "apply">;
}

/** Options of `planReview`. */
export interface ReviewOptions extends ProjectOptions {
  extraction: Extraction;
  /** What has no decision is left alone. Default: none. */
  decisions?: readonly Decision[];
  /** Also accept each candidate that has its words and no conflict or caution, and forget each `likely` resolved bug. Default: `false`. */
  yolo?: boolean;
  /** Gives the front matter fields that make an accepted lesson fire. Default: the candidate's own `when`, if any. */
  triggersFor?(lesson: Lesson): Record<string, unknown> | undefined;
}

/**
 * Turns decisions on an extraction into a plan. It writes nothing.
 *
 * @example
 * ```ts
 * import { applyReview, extract, planReview } from "@mem/extract";
 * import { createFsStorage } from "@mem/fs-store";
 *
 * const storage = createFsStorage({ root: "." });
 * const extraction = await extract({ storage, path: "specs/20260312-discount-codes" });
 * const plan = await planReview({ storage, extraction, yolo: true });
 * await applyReview({ storage, plan }); // only this call writes
 * ```
 */
export async function planReview(options: ReviewOptions): Promise<ReviewPlan> {
  const { storage, config = createConfig(), now = () => new Date(), extraction, yolo = false, triggersFor } = options;
  const { onCandidates, onBugs } = checkDecisions(options.decisions ?? []);
  const store = options.store ?? createMemoryStore({ storage, config, now });
  const { memories } = await store.list();
  const ledger = createLedger(store, memories);
  const saved = new Map(memories.flatMap((memory) => candidateIdsOf(memory).map((key) => [key, memory] as const)));
  const context = { ledger, saved, triggersFor, findNear: createNearFinder(memories) };
  checkTargets(extraction, onCandidates, onBugs, (slug) => ledger.current(slug) !== undefined);

  const candidates = await reviewCandidates(extraction, onCandidates, yolo, context);
  const bugs = await reviewResolvedBugs(extraction, onBugs, yolo, ledger);
  const review = {
    outcomes: candidates.outcomes,
    forgotten: bugs.forgotten,
    questions: [...candidates.questions, ...bugs.questions],
    unworded: extraction.candidates
      .filter(({ id, needsWords }) => needsWords && !onCandidates.some(({ candidate }) => candidate === id))
      .map(({ id }) => id),
  };

  const summaries = await planSummaries(review, { storage, config, extraction, yolo, today: formatDay(now()) });
  const summaryPaths = summaries.map(({ path }) => path);
  const status = review.questions.length > 0 ? "needs_user_input" : "ok";
  const changes = [...ledger.plan().changes, ...summaries];
  return { status, ...review, summaryPath: summaryPaths[0], summaryPaths, changes };
}

/** Carries out a plan from `planReview` or `planRemember`, and updates the index. Applying it twice adds nothing. */
export function applyReview({
  plan,
  ...project
}: ProjectOptions & { plan: { changes: readonly FileChange[] } }): Promise<void> {
  return (project.store ?? createMemoryStore(project)).apply(plan);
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
