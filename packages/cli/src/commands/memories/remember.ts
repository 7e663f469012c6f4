import { MemError, type MemoryInput, type MemoryType, maskSecrets } from "@mem/core";
import type { Lesson, RememberPlan, Settlement } from "@mem/extract";
import { type Command, Option } from "commander";
import { action, commaList, EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { toSnakeCase } from "../../snake-case.js";
import { formatChanges, summarizeChanges } from "../../terminal/output.js";
import { formatOutcome, styleReport } from "../extract/format.js";
import { agentScope, memoryType } from "./options.js";

interface RememberFlags {
  type: MemoryType;
  title: string;
  description?: string;
  tags?: string[];
  body?: string;
  agent?: string;
  resolve?: Settlement["action"];
  with?: string;
  note?: string;
  existingNote?: string;
  triggers?: boolean;
  dryRun?: boolean;
}

const MAX_REPLANS = 20;

export function addRemember(program: Command): void {
  const resolutions = ["keep-existing", "replace", "merge", "keep-both"];
  program
    .command("remember")
    .description("save one memory, unless it repeats or contradicts another")
    .requiredOption("--type <type>", "core, redflag, goal, learning or idea", memoryType)
    .requiredOption("--title <text>", "the lesson in one line")
    .option("--description <text>", "enough detail to act on")
    .option("--tags <a,b>", "tags, separated by commas", commaList)
    .option("--body <markdown>", "the full text")
    .option("--agent <id>", "keep it for this agent only")
    .addOption(new Option("--resolve <how>", "settle a conflict or a near-duplicate").choices(resolutions))
    .option("--with <slug>", "the memory that --resolve is about (default: each conflict)")
    .option("--note <text>", "with keep-both: when the new lesson applies")
    .option("--existing-note <text>", "with keep-both: when the existing memory applies")
    .option("--triggers", "derive triggers from its wording, so that it fires in hooks")
    .option("--dry-run", "show what would be written")
    .action(action<RememberFlags>(runRemember));
}

/** Checks and saves one lesson. The MCP server shares this. */
export async function remember(
  context: Context,
  input: MemoryInput,
  settlements: Settlement[],
  dryRun = false,
): Promise<RememberPlan> {
  // The other commands of this group start faster without the extractor.
  const { applyReview, planRemember } = await import("@mem/extract");
  const project = { storage: context.storage, config: (await context.memories()).config };
  for (let attempt = 1; ; attempt++) {
    const plan = await planRemember({ ...project, input, settlements });
    try {
      if (!dryRun && !plan.question) await applyReview({ ...project, plan });
      return plan;
    } catch (error) {
      // Another process took the slug first. A settlement was made on the old text, so that is not retried.
      if (!MemError.is(error, "stale_plan") || settlements.length > 0 || attempt === MAX_REPLANS) throw error;
    }
  }
}

export function rememberJson(plan: RememberPlan, dryRun = false): unknown {
  const conflicts = plan.nearest.filter(({ relation }) => relation === "conflict");
  return toSnakeCase({ ...plan, slug: plan.slug ?? null, conflicts, dryRun, changes: summarizeChanges(plan.changes) });
}

async function runRemember(context: Context, flags: RememberFlags): Promise<Reply> {
  const { type, title, description, tags, body, agent, resolve, note, existingNote, dryRun } = flags;
  if (!resolve && (flags.with ?? note ?? existingNote) !== undefined) {
    throw new MemError("invalid_argument", "--with, --note and --existing-note go with --resolve.");
  }
  const triggers = flags.triggers ? await derivedTriggers({ type, title, description }) : undefined;
  const input = { type, title, description, tags, body, scope: agentScope(agent), fields: triggers };
  let plan = await remember(
    context,
    input,
    resolve ? [{ action: resolve, memory: flags.with, note, existingNote }] : [],
    dryRun,
  );
  const conflicts = plan.nearest.filter(({ relation }) => relation === "conflict");
  const { formatConflict, formatNear } = await import("@mem/extract/internal");
  if (plan.question && conflicts.length > 0 && context.interactive) {
    const { askSettlements } = await import("../extract/ask-settlement.js");
    plan = await remember(context, input, await askSettlements(input, conflicts), dryRun);
  }

  const json = rememberJson(plan, dryRun);
  if (plan.status === "needs_user_input") {
    const report =
      conflicts.map((conflict) => formatConflict(input, conflict)).join("\n\n") || (plan.question?.message ?? "");
    const advice = "Nothing was saved. Run this again with --resolve keep-existing, replace, merge or keep-both.";
    return { json, text: styleReport(`${maskSecrets(report)}\n\n${advice}`), exitCode: EXIT.needsDecision };
  }
  const isSaved = plan.status === "created" || plan.status === "replaced";
  const twins = plan.status === "created" ? plan.nearest.filter(({ relation }) => relation === "near-duplicate") : [];
  const result = dryRun
    ? formatChanges(plan.changes)
    : formatOutcome({
        ...plan,
        outcome: plan.status,
        triggers: isSaved ? triggers : undefined,
        title: maskSecrets(title),
      });
  return { json, text: [result, ...twins.map((twin) => `  ${formatNear(twin)}`)].join("\n") };
}

async function derivedTriggers({ type, title, description = title }: Lesson): Promise<Record<string, unknown>> {
  const { triggersFor } = await import("../extract/lesson-triggers.js");
  // Patterns are never masked, so they must be made from text that is.
  const triggers = triggersFor({ type, title: maskSecrets(title), description: maskSecrets(description) });
  if (triggers) return triggers;
  const message =
    "No trigger could be derived, so nothing was saved. Name a command, file or topic, use a type other than idea, or leave --triggers out.";
  throw new MemError("invalid_argument", message);
}
