import type { Question } from "@mem/core";
import { parseBoolean, slugOf } from "@mem/core/internal";
import type { Extraction, ResolvedBug } from "../extraction.js";
import type { BugDecision } from "./decisions.js";
import type { ReviewPlan } from "./review-plan.js";
import type { Ledger } from "./settle.js";

/** Forgets the red flags that were decided so and, under `yolo`, those that are safe to forget unasked. */
export async function reviewResolvedBugs(
  { candidates, resolvedBugs }: Extraction,
  decisions: readonly BugDecision[],
  yolo: boolean,
  ledger: Ledger,
): Promise<Pick<ReviewPlan, "forgotten" | "questions">> {
  const forgotten: ReviewPlan["forgotten"] = [];
  const questions: Question[] = [];
  const disputed = new Set(candidates.flatMap(({ conflicts }) => conflicts.map(({ slug }) => slug)));
  for (const bug of resolvedBugs) {
    const { slug, title, confidence } = bug;
    const memory = ledger.current(slug);
    // A red flag that was just rewritten is no longer the one that the evidence was about.
    if (!memory || ledger.originalPath(slug)) continue;
    const decided = decisions.find((decision) => slugOf(decision.memory) === slug)?.action;
    const isSafe = confidence === "likely" && !disputed.has(slug) && !parseBoolean(memory.fields.pinned);
    if (decided === "forget" || (!decided && yolo && isSafe)) {
      await ledger.add({ action: "forget", slug, keepOriginal: true });
      forgotten.push({ slug, title, path: memory.path, originalPath: ledger.originalPath(slug) ?? "" });
    } else if (!decided && yolo) questions.push(bugQuestion(bug));
  }
  return { forgotten, questions };
}

function bugQuestion({ slug, title, confidence }: ResolvedBug): Question {
  const options = [
    { id: "forget", label: "Forget it" },
    { id: "keep", label: "Keep it" },
  ];
  return { id: slug, message: `The red flag "${title}" is ${confidence} resolved.`, options };
}
