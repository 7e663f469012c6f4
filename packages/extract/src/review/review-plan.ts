import type { FileChange, Question } from "@mem/core";

/** What a review does with one candidate. */
export interface CandidateOutcome {
  /** The candidate's id. */
  candidate: string;
  title: string;
  outcome: "created" | "replaced" | "merged" | "skipped" | "already_stored";
  /** The memory that holds the lesson. */
  slug?: string;
  path?: string;
  /** Where the text that it replaced is kept. */
  originalPath?: string;
  /** The trigger fields that are saved with it. */
  triggers?: Record<string, unknown>;
}

/** What a review would change. It is plain data; `applyReview` carries it out. */
export interface ReviewPlan {
  /** `needs_user_input` when `questions` remain. The rest of the plan can still be applied. */
  status: "ok" | "needs_user_input";
  outcomes: CandidateOutcome[];
  /** The resolved bugs that are deleted. Moving `originalPath` back to `path` restores one. */
  forgotten: { slug: string; title: string; path: string; originalPath: string }[];
  /** What was held back for a person. Each id is a candidate's id or a red flag's slug. */
  questions: Question[];
  /** The ids of the listed candidates that need words and have no decision. They hold nothing up. */
  unworded: string[];
  /** The dream summary; with several items, the first of `summaryPaths`. */
  summaryPath?: string;
  summaryPaths: string[];
  changes: FileChange[];
}
