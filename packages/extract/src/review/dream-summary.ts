import { type Config, type FileChange, maskSecrets, type Storage } from "@mem/core";
import { baseName, joinPath, readText, slugify } from "@mem/core/internal";
import { SUMMARY_MARK } from "../candidates/history.js";
import type { Extraction } from "../extraction.js";
import type { ReviewPlan } from "./review-plan.js";

type Review = Pick<ReviewPlan, "outcomes" | "forgotten" | "questions">;

/** The change that records a review beside its work item. A second review on one day is added to the same file. */
export async function planSummary(
  review: Review,
  context: { storage: Storage; config: Config; extraction: Extraction; today: string },
): Promise<FileChange | undefined> {
  const { storage, config, extraction, today } = context;
  const { summaryFolder, source } = extraction;
  if (summaryFolder === undefined) return undefined;
  const name = baseName(config.cruxMemories.dream.summaryPattern)
    .replaceAll("{slug}", slugify(source.replace(/^\d{8}-/, "")) || "work")
    .replaceAll("{yyyymmdd}", today.replaceAll("-", ""));
  const path = joinPath(summaryFolder, name);
  const before = (await readText(storage, path)) ?? null;
  const opening = before ?? `# Dream summary: ${plain(source)}\n`;
  const mark = opening.includes(SUMMARY_MARK) ? "" : `\n${SUMMARY_MARK}\n`;
  return { action: "write", path, before, after: `${opening}${mark}\n${formatReview(review, extraction, today)}` };
}

function formatReview({ outcomes, forgotten, questions }: Review, extraction: Extraction, today: string): string {
  const { verification, changes, comparedWith, duplicates } = extraction;
  const sections = {
    Verification: [
      `${verification.complete ? "Complete" : "Not verified"}: ${plain(verification.signal)}`,
      ...(changes ? [`${changes.count} files changed since the start (threshold ${changes.threshold})`] : []),
      `Compared with ${comparedWith} memories; ${duplicates.length} duplicates dropped`,
    ],
    // Later runs read the id at the start of each of these lines.
    Candidates: outcomes.map(({ candidate, title, outcome, path, originalPath }) => {
      const kept = originalPath ? `; the earlier text is in ${originalPath}` : "";
      return `\`${candidate}\` ${plain(title)} — ${outcome.replace("_", " ")}${path ? `: ${path}` : ""}${kept}`;
    }),
    "Resolved bugs": forgotten.map(
      ({ title, path, originalPath }) => `Forgot ${plain(title)}. To restore it, move ${originalPath} to ${path}`,
    ),
    "Conflicts and other open decisions": questions.map(({ message }) => `Open: ${plain(message)}`),
  };
  const blocks = Object.entries(sections).map(
    ([heading, lines]) => `### ${heading}\n\n${lines.map((line) => `- ${line}`).join("\n") || "None."}\n`,
  );
  return [`## Review of ${today}\n`, ...blocks].join("\n");
}

function plain(text: string): string {
  return maskSecrets(text)
    .replace(/\s+/g, " ")
    .replace(/[<[\]]/g, "\\$&");
}
