import { type Config, type FileChange, maskSecrets, type Storage } from "@mem/core";
import { baseName, joinPath, oneLine, readText, slugify } from "@mem/core/internal";
import { SUMMARY_MARK } from "../candidates/history.js";
import type { Extraction, ItemResult } from "../extraction.js";
import { isSummaryPath } from "../work-item/list-items.js";
import type { CandidateOutcome, ReviewPlan } from "./review-plan.js";

type Review = Pick<ReviewPlan, "outcomes" | "forgotten" | "questions" | "unworded">;

interface Context {
  storage: Storage;
  config: Config;
  extraction: Extraction;
  yolo: boolean;
  today: string;
}

/** The changes that record a review beside each work item that it dealt with. One day's reviews share a file. */
export async function planSummaries(review: Review, context: Context): Promise<FileChange[]> {
  const { storage, config, extraction, yolo, today } = context;
  const { items, moreCandidates } = extraction;
  const changes: FileChange[] = [];
  for (const item of items ?? [extraction]) {
    const { summaryFolder: folder, source } = item;
    if (folder === undefined || item.question) continue;
    const own = shareOf(source, review, extraction);
    const isRepeat = ({ candidate, outcome }: CandidateOutcome): boolean =>
      outcome === "already_stored" || (outcome === "skipped" && moreCandidates.some(({ id }) => id === candidate));
    // Among many items, one that gave nothing is recorded too, so that the next run passes over it.
    const isDone = items !== undefined && (yolo || item.status !== "ok");
    const isUnrecorded = isDone && !(await storage.list(folder)).some(({ path }) => isSummaryPath(path));
    if (own.outcomes.every(isRepeat) && own.forgotten.length === 0 && !isUnrecorded) continue;

    const name = baseName(config.cruxMemories.dream.summaryPattern)
      .replaceAll("{slug}", slugify(source.replace(/^\d{8}-/, "")) || "work")
      .replaceAll("{yyyymmdd}", today.replaceAll("-", ""));
    const path = joinPath(folder, name);
    const before = (await readText(storage, path)) ?? null;
    const opening = before ?? `# Dream summary: ${plain(source)}\n`;
    const mark = opening.includes(SUMMARY_MARK) ? "" : `\n${SUMMARY_MARK}\n`;
    changes.push({ action: "write", path, before, after: `${opening}${mark}\n${formatReview(own, item, context)}` });
  }
  return changes;
}

/** One item's part of a review, under the ids that its candidates have there. Resolved bugs go with the first item. */
function shareOf(source: string, review: Review, { items, candidates, moreCandidates }: Extraction): Review {
  if (!items) return review;
  const ids = new Map<string, string>();
  for (const joined of [...candidates, ...moreCandidates])
    for (const each of [joined, ...(joined.alsoFrom ?? [])]) if (each.source === source) ids.set(joined.id, each.id);
  return {
    outcomes: review.outcomes.flatMap((outcome) =>
      ids.has(outcome.candidate) ? { ...outcome, candidate: ids.get(outcome.candidate) ?? "" } : [],
    ),
    forgotten: source === items.find(({ question }) => !question)?.source ? review.forgotten : [],
    questions: review.questions.filter(({ id }) => ids.has(id)),
    unworded: review.unworded.filter((id) => ids.has(id)),
  };
}

function formatReview(review: Review, { verification, changes }: ItemResult, { extraction, today }: Context): string {
  const { outcomes, forgotten, questions, unworded } = review;
  const { comparedWith, duplicates, candidates } = extraction;
  const sections = {
    Verification: [
      `${verification?.complete ? "Complete" : "Not verified"}: ${plain(verification?.signal ?? "")}`,
      ...(changes ? [`${changes.count} files changed since the start (threshold ${changes.threshold})`] : []),
      `Compared with ${comparedWith} memories${extraction.items ? "" : `; ${duplicates.length} duplicates dropped`}`,
    ],
    // Later runs read the id at the start of each of these lines.
    Candidates: outcomes.map(({ candidate, title, outcome, path, originalPath }) => {
      const kept = originalPath ? `; the earlier text is in ${originalPath}` : "";
      return `\`${candidate}\` ${plain(title)} — ${outcome.replace("_", " ")}${path ? `: ${path}` : ""}${kept}`;
    }),
    "Resolved bugs": forgotten.map(
      ({ title, path, originalPath }) => `Forgot ${plain(title)}. To restore it, move ${originalPath} to ${path}`,
    ),
    "Conflicts and other open decisions": [
      ...questions.map(({ message }) => `Open: ${plain(message)}`),
      ...candidates.filter(({ id }) => unworded.includes(id)).map(({ title }) => `Needs words: ${plain(title)}`),
    ],
  };
  const blocks = Object.entries(sections).map(
    ([heading, lines]) => `### ${heading}\n\n${lines.map((line) => `- ${line}`).join("\n") || "None."}\n`,
  );
  return [`## Review of ${today}\n`, ...blocks].join("\n");
}

function plain(text: string): string {
  return oneLine(maskSecrets(text)).replace(/[<[\]]/g, "\\$&");
}
