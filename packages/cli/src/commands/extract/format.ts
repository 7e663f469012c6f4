import type { CandidateOutcome, ReviewPlan } from "@mem/extract";
import { wrap } from "../../terminal/layout.js";
import { columns, formatChanges } from "../../terminal/output.js";
import { bold, cyan, dim, yellow } from "../../terminal/style.js";

const VERBS: Record<CandidateOutcome["outcome"], string> = {
  created: "Saved",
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

export function formatOutcome(
  result: Pick<CandidateOutcome, "outcome" | "title" | "path" | "originalPath" | "triggers">,
): string {
  const { outcome, title, path, originalPath, triggers } = result;
  return [
    `${VERBS[outcome]} ${outcome === "skipped" ? `"${title}"` : path}`,
    ...(originalPath ? [`  The earlier text is in ${originalPath}`] : []),
    ...(triggers ? [dim(formatTriggers(triggers))] : []),
  ].join("\n");
}

export function formatTriggers(fields: Record<string, unknown>): string {
  const { events, trigger_prompt: prompt, trigger_pretool: tools = [] } = fields;
  // A trigger whose event is not listed never fires.
  const isOn = (event: string): boolean => events === undefined || String(events).includes(event);
  const calls = [isOn("ToolUse") ? tools : []].flat().map((spec) => `  Fires on calls:   ${spec}`);
  return [...(prompt && isOn("UserPromptSubmit") ? [`  Fires on prompts: ${prompt}`] : []), ...calls].join("\n");
}

export function formatReview(plan: ReviewPlan, dryRun: boolean): string {
  const done = [
    ...plan.outcomes.map(formatOutcome),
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
