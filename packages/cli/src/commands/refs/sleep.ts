import type { Question } from "@mem/core";
import { slugOf } from "@mem/core/internal";
import { createUpkeep, type Relate, type UpkeepPlan } from "@mem/refs";
import type { Command } from "commander";
import { action, commaList, EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { plural } from "../../terminal/layout.js";
import { print, summarizeChanges } from "../../terminal/output.js";
import { render } from "../../terminal/style.js";
import { describeAction, formatSleep } from "./format-sleep.js";

interface SleepOptions {
  dryRun?: boolean;
  yolo?: boolean;
  skip?: string[];
}

type Status = "planned" | "applied" | "cancelled" | "needs_user_input";

const QUESTION: Question = {
  id: "apply_sleep",
  message: "Apply these changes?",
  options: [
    { id: "yolo", label: "Apply them all (--yolo)" },
    { id: "dry-run", label: "Only show them (--dry-run)" },
  ],
};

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
  const { config } = await context.memories();
  // Loaded here, so that recall and recording do not pay for it.
  const { relate } = await import("@mem/extract");
  const upkeep = createUpkeep({ storage: context.storage, config, relate: wordedForPairs(relate) });
  const plan = await upkeep.plan({ skip });
  const shown = formatSleep(plan);
  if (dryRun) return reply("planned", plan, shown);
  if (yolo || plan.actions.length === 0) {
    await upkeep.apply(plan);
    return reply("applied", plan, shown);
  }
  if (!context.interactive) return reply("needs_user_input", plan, shown);

  print(`${shown}\n`);
  const declined = await askWhatToSkip(plan);
  if (!declined) return reply("cancelled", plan);
  const chosen = withoutSlugs(plan, declined);
  await upkeep.apply(chosen);
  return reply("applied", chosen);
}

/** `relate` speaks of an existing memory and a candidate, but here both are stored. */
export function wordedForPairs(relate: Relate): Relate {
  return (first, second) => {
    const { relation, reason } = relate(first, second);
    const worded = reason
      .replace(/\b(the) existing memory\b/gi, "$1 first")
      .replace(/\b(the) candidate\b/gi, "$1 second");
    return { relation, reason: worded };
  };
}

/** Cuts down the plan that was reviewed. A new one could hold changes that the user has not seen. */
function withoutSlugs(plan: UpkeepPlan, slugs: ReadonlySet<string>): UpkeepPlan {
  const slugOfFile = (path: string): string => slugOf(path).replace(/\.refs\.yml$/, "");
  return {
    ...plan,
    actions: plan.actions.filter(({ slug }) => !slugs.has(slug)),
    changes: plan.changes.filter(({ path }) => !slugs.has(slugOfFile(path))),
  };
}

/** `undefined` when the user wants none of it. */
async function askWhatToSkip({ actions }: UpkeepPlan): Promise<Set<string> | undefined> {
  const { isCancel, multiselect, select } = await import("@clack/prompts");
  const answer = await select({
    message: QUESTION.message,
    options: [
      { value: "all", label: "Apply them all" },
      { value: "some", label: "Choose which" },
      { value: "none", label: "Change nothing" },
    ],
  });
  if (answer !== "some") return answer === "all" ? new Set() : undefined;
  const labels = new Map(actions.map((step) => [step.slug, render(`${step.slug}: ${describeAction(step)}`, false)]));
  const kept = await multiselect({
    message: "Space unticks a change, Enter applies the rest.",
    options: [...labels].map(([value, label]) => ({ value, label })),
    initialValues: [...labels.keys()],
    required: false,
  });
  if (isCancel(kept) || kept.length === 0) return undefined;
  for (const slug of kept) labels.delete(slug);
  return new Set(labels.keys());
}

function reply(status: Status, plan: UpkeepPlan, shown = ""): Reply {
  const { actions, ruleSuggestions, flagged, conflicts, nearDuplicates, changes, diagnostics } = plan;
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
      ...(status === "needs_user_input" && { question: QUESTION }),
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
