import { plural } from "@mem/core/internal";
import type { UpkeepPlan } from "@mem/refs";
import type { Slept } from "@mem/sdk";
import type { Command } from "commander";
import { action, commaList, EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { print, summarizeChanges } from "../../terminal/output.js";
import { render } from "../../terminal/style.js";
import { describeAction, formatSleep } from "./format-sleep.js";

interface SleepOptions {
  dryRun?: boolean;
  yolo?: boolean;
  skip?: string[];
}

export function addSleep(program: Command): void {
  program
    .command("sleep")
    .description("promote, demote and archive memories by their use, and list conflicts")
    .option("--dry-run", "show the plan and change nothing")
    .option("--yolo", "apply the plan without asking; conflicts and rules are still left to you")
    .option("--skip <slugs>", "leave these memories as they are", commaList)
    .action(action(sleep));
}

async function sleep(context: Context, { dryRun, yolo, skip = [] }: SleepOptions): Promise<Reply> {
  const mem = await context.memories();
  const slept = await mem.sleep({ dryRun, yolo, skip });
  if (!slept.question || !context.interactive) return reply(slept, formatSleep(slept));

  print(`${formatSleep(slept)}\n`);
  const declined = await askWhatToSkip(slept, slept.question.message);
  return reply(
    declined
      ? await mem.sleep({ reviewed: slept, skip: declined })
      : { ...slept, status: "cancelled", question: undefined },
  );
}

/** `undefined` when the user wants none of it. */
async function askWhatToSkip({ actions }: UpkeepPlan, message: string): Promise<string[] | undefined> {
  const { isCancel, multiselect, select } = await import("@clack/prompts");
  const answer = await select({
    message,
    options: [
      { value: "all", label: "Apply them all" },
      { value: "some", label: "Choose which" },
      { value: "none", label: "Change nothing" },
    ],
  });
  if (answer !== "some") return answer === "all" ? [] : undefined;
  const labels = new Map(actions.map((step) => [step.slug, render(`${step.slug}: ${describeAction(step)}`, false)]));
  const kept = await multiselect({
    message: "Space unticks a change, Enter applies the rest.",
    options: [...labels].map(([value, label]) => ({ value, label })),
    initialValues: [...labels.keys()],
    required: false,
  });
  if (isCancel(kept) || kept.length === 0) return undefined;
  for (const slug of kept) labels.delete(slug);
  return [...labels.keys()];
}

function reply(slept: Omit<Slept, "status"> & { status: Slept["status"] | "cancelled" }, shown = ""): Reply {
  const { status, question, actions, ruleSuggestions, flagged, conflicts, nearDuplicates, changes, diagnostics } =
    slept;
  const count = plural(actions.length, "change");
  const undo = actions.some(({ action }) => action === "archive") ? " `mem restore SLUG` undoes an archive." : "";
  const closing = {
    planned: `${count} planned. Nothing was written.`,
    applied: `Applied ${count}.${undo}`,
    cancelled: "Nothing was changed.",
    needs_user_input: `Nothing was written: there is no terminal to ask on. Add --yolo to apply ${count}, or --dry-run only to look.`,
  }[status];
  return {
    json: {
      status,
      question,
      actions,
      rule_suggestions: ruleSuggestions,
      flagged,
      conflicts,
      near_duplicates: nearDuplicates,
      changes: summarizeChanges(changes),
      diagnostics,
    },
    text: [shown, actions.length === 0 ? "No memory needs changing." : closing].filter(Boolean).join("\n\n"),
    diagnostics,
    exitCode: status === "needs_user_input" ? EXIT.needsDecision : EXIT.done,
  };
}
