import { plural } from "@mem/core/internal";
import type { Extraction } from "@mem/extract";
import type { Reviewed } from "@mem/sdk";
import { toSnakeCase } from "../../snake-case.js";
import { wrap } from "../../terminal/layout.js";
import { columns, formatChanges, summarizeChanges } from "../../terminal/output.js";
import { bold, cyan, dim, yellow } from "../../terminal/style.js";
import { formatSideEffects } from "../memories/saved.js";

const VERBS = {
  created: "Saved",
  updated: "Added its triggers to",
  replaced: "Replaced",
  merged: "Merged into",
  skipped: "Skipped",
  already_stored: "Already stored in",
};

export const WORDING_ADVICE =
  "To word the passages, add --ask with claude, codex or gemini, or run this in a terminal without --yolo.";

/** Wraps the library's plain report to the terminal, and brings out its titles. */
export function styleReport(report: string): string {
  const styled = report
    .replace(/^( +\d+\. )(\[\w+\]) (.*)$/gm, (_, number, type, title) => `${number}${cyan(type)} ${bold(title)}`)
    .replace(/^( {5,6})((?:Tags|Scope|Source|Rationale|Evidence|Id): .*)$/gm, (_, indent, line) => indent + dim(line))
    .replace(/^( *)(⚠️.*|(?:Caution|Needs words|Conflicts with): .*)$/gm, (_, indent, line) => indent + yellow(line));
  return wrap(styled, columns());
}

export function formatOutcome(result: {
  outcome: keyof typeof VERBS;
  title: string;
  path?: string;
  originalPath?: string;
  arrives?: string;
}): string {
  const { outcome, title, path, originalPath, arrives } = result;
  return [
    `${VERBS[outcome]} ${outcome === "skipped" ? `"${title}"` : path}`,
    ...(originalPath ? [`  The earlier text is in ${originalPath}`] : []),
    ...(arrives ? [dim(`  ${arrives}`)] : []),
  ].join("\n");
}

export function extractionJson({ summaryFolder, ...extraction }: Extraction, plan?: Reviewed, dryRun = false): unknown {
  const items = extraction.items?.map(({ summaryFolder, ...item }) => item);
  const found = { ...extraction, ...(items && { items }), status: statusOf(extraction, plan) };
  if (!plan) return toSnakeCase(found);
  const { status, changes, ...review } = plan;
  return toSnakeCase({ ...found, review: { ...review, dryRun, changes: summarizeChanges(changes) } });
}

export function statusOf({ status, items }: Extraction, plan?: Reviewed): Extraction["status"] {
  return plan?.status === "needs_user_input" || items?.some(({ question }) => question) ? "needs_user_input" : status;
}

export function formatReview(plan: Reviewed, dryRun: boolean): string {
  const done = [
    ...plan.outcomes.map(formatOutcome),
    ...formatSideEffects(plan),
    ...plan.forgotten.map(
      ({ path, originalPath }) => `Forgot ${path}\n  To get it back, move ${originalPath} to that path.`,
    ),
    ...plan.summaryPaths.map((path) => `Wrote ${path}`),
  ];
  const open = plan.questions.map(
    ({ id, message, options }) => `  ${bold(id)}: ${message} (${options.map((option) => option.id).join(", ")})`,
  );
  const advice =
    'Run this in a terminal, or pass --decisions a file with [{"candidate": "ID", "action": "…"}, {"memory": "SLUG", "action": "…"}].';
  const previews = plan.outcomes.flatMap(({ title, arrives }) => (arrives ? [`"${title}"`, dim(`  ${arrives}`)] : []));
  const unworded = `Not saved, for want of words: ${plural(plan.unworded.length, "passage")}. ${WORDING_ADVICE}`;
  return [
    dryRun ? [...previews, formatChanges(plan.changes)].join("\n") : done.join("\n") || "Nothing was changed.",
    ...(plan.unworded.length > 0 ? [wrap(unworded, columns())] : []),
    ...(open.length > 0 ? [wrap([yellow("Waiting for your decision:"), ...open, advice].join("\n"), columns())] : []),
  ].join("\n\n");
}
