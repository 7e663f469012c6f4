import { MemError } from "@mem/core";
import { parseProcedure, type SkillRequest, type SkillResult, type SkillStep } from "@mem/skill-lifecycle";
import type { Command } from "commander";
import { action, EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { readJsonInput } from "../../read-input.js";
import { demotionHint, procedureHint, publicationLines } from "./present.js";

interface ChangeOptions {
  dryRun?: boolean;
}

interface DescribeOptions extends ChangeOptions {
  description?: string;
  step?: string[];
  pitfall?: string[];
  from?: string;
}

const MOVES = [
  ["promote", "promote a draft now, and publish it"],
  ["demote", "take a promoted skill back from the hosts and make it a draft again"],
  ["archive", "archive a draft now"],
  ["restore", "make an archived skill a draft again"],
  ["pin", "keep a skill from being archived or proposed for demotion"],
  ["unpin", "undo pin"],
] as const;

const DONE: Record<SkillStep["action"], string> = {
  promote: "Promoted",
  demote: "Demoted",
  archive: "Archived",
  restore: "Restored",
  pin: "Pinned",
  unpin: "Unpinned",
  describe: "Wrote the procedure of",
  merge: "Merged",
  extract: "Extracted",
  publish: "Checked the copies of",
};

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addChanges(parent: Command): void {
  const command = (name: string, description: string): Command =>
    parent.command(name).description(description).option("--dry-run", "show what would change");

  command("process", "promote, archive and publish what is due, and propose demotions").action(
    action<ChangeOptions>((context, options) => change(context, options)),
  );
  command("describe", "supply or replace a skill's procedure")
    .argument("<name>", "its name, with or without the hash")
    .option("--description <text>", "what it does and when to use it")
    .option("--step <text>", "one step; repeat it for each", repeated)
    .option("--pitfall <text>", "one thing to avoid; repeat it for each", repeated)
    .option("--from <file>", "JSON with description, steps and pitfalls, or - for standard input")
    .action(
      action<DescribeOptions, [string]>(async (context, options, name) => {
        const given = options.from === undefined ? {} : parseProcedure(await readJsonInput(context, options.from));
        const {
          description = given.description,
          step: steps = given.steps,
          pitfall: pitfalls = given.pitfalls,
        } = options;
        if (!steps)
          throw new MemError("invalid_argument", 'Give the steps with --step "…", once for each, or with --from.');
        return change(context, options, { action: "describe", name, procedure: { description, steps, pitfalls } });
      }),
    );
  command("merge", "count a draft's runs for another skill, because they are the same task")
    .argument("<draft>", "its name, with or without the hash")
    .argument("<skill>", "the skill to keep")
    .action(
      action<ChangeOptions, [string, string]>((context, options, name, into) =>
        change(context, options, { action: "merge", name, into }),
      ),
    );
  for (const [move, description] of MOVES) {
    command(move, description)
      .argument("<name>", "its name, with or without the hash")
      .action(
        action<ChangeOptions, [string]>((context, options, name) => change(context, options, { action: move, name })),
      );
  }
}

export async function change(
  context: Context,
  { dryRun = false }: ChangeOptions,
  request?: SkillRequest,
): Promise<Reply> {
  const skills = await context.mem.skills();
  const plan = await skills.plan(request);
  const result: SkillResult = dryRun
    ? { done: plan.steps.map((step) => ({ ...step, publications: [] })), diagnostics: [] }
    : await skills.apply(plan);
  const after = await skills.candidates();
  const lines = result.done.flatMap(({ action, name, into, reason, publications }) => [
    `${dryRun ? `Would ${action}` : DONE[action]} ${name}${into ? ` into ${into}` : ""}${request ? "" : `: ${reason}`}`,
    ...publicationLines(publications),
  ]);
  // A hook can promote a skill without anyone being asked for its steps, so `process` lists all that lack them.
  const asked = request && result.done.filter(({ action }) => action === "promote" || action === "publish");
  const waiting = after
    .filter(({ name, stage }) => stage === "promoted" && (asked?.some((step) => step.name === name) ?? true))
    .flatMap(procedureHint);
  const proposals = plan.proposals.flatMap(({ name, reason }) => demotionHint(name, reason));
  const diagnostics = [...plan.diagnostics, ...result.diagnostics];
  const unpublished = result.done.some(({ publications }) => publications.some(({ status }) => status === "failed"));
  return {
    json: {
      ...(request && { skill_name: plan.steps[0]?.name ?? request.name }),
      dry_run: dryRun,
      steps: result.done.map(({ action, name, into, reason, publications }) => ({
        action,
        name,
        into,
        reason,
        publications,
      })),
      proposals: plan.proposals.map(({ action, name, reason }) => ({ action, name, reason })),
      diagnostics,
    },
    text: [...lines, ...waiting, ...proposals].join("\n") || (result.diagnostics.length > 0 ? "" : "Nothing to do."),
    diagnostics,
    exitCode: result.diagnostics.length > 0 || unpublished ? EXIT.failed : EXIT.done,
  };
}
