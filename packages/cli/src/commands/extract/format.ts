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

/** Wraps the library's plain report to the terminal, and brings out its titles. */
export function styleReport(report: string): string {
  const styled = report
    .replace(/^( +\d+\. )(\[\w+\]) (.*)$/gm, (_, number, type, title) => `${number}${cyan(type)} ${bold(title)}`)
    .replace(/^( {5,6})((?:Tags|Scope|Rationale|Evidence|Id): .*)$/gm, (_, indent, line) => indent + dim(line))
    .replace(/^( *)(⚠️.*|(?:Caution|Conflicts with): .*)$/gm, (_, indent, line) => indent + yellow(line));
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
  if (!plan) return toSnakeCase(extraction);
  const { status, changes, ...review } = plan;
  return toSnakeCase({
    ...extraction,
    status: status === "needs_user_input" ? status : extraction.status,
    review: { ...review, dryRun, changes: summarizeChanges(changes) },
  });
}

export function formatReview(plan: Reviewed, dryRun: boolean): string {
  const done = [
    ...plan.outcomes.map(formatOutcome),
    ...formatSideEffects(plan),
    ...plan.forgotten.map(
      ({ path, originalPath }) => `Forgot ${path}\n  To get it back, move ${originalPath} to that path.`,
    ),
    ...(plan.summaryPath ? [`Wrote ${plan.summaryPath}`] : []),
  ];
  const open = plan.questions.map(
    ({ id, message, options }) => `  ${bold(id)}: ${message} (${options.map((option) => option.id).join(", ")})`,
  );
  const advice =
    'Run this in a terminal, or pass --decisions a file with [{"candidate": "ID", "action": "…"}, {"memory": "SLUG", "action": "…"}].';
  return [
    dryRun ? formatChanges(plan.changes) : done.join("\n") || "Nothing was changed.",
    ...(open.length > 0 ? [wrap([yellow("Waiting for your decision:"), ...open, advice].join("\n"), columns())] : []),
  ].join("\n\n");
}
