import { MemError } from "@mem/core";
import type { GuardCheck, GuardStage, Guards, InstalledGuard } from "@mem/router";
import { type Command, Option } from "commander";
import { action, commaList, EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { table } from "../../terminal/layout.js";
import { formatChanges, print, summarizeChanges } from "../../terminal/output.js";
import { confirm } from "../../terminal/prompts.js";
import { bold, dim, green, red, yellow } from "../../terminal/style.js";
import { block, indented, paragraphs, toJson, typed } from "./format.js";
import { choice } from "./options.js";

interface HarnessOptions {
  dryRun?: boolean;
  overwrite?: boolean;
  show?: boolean;
  approve?: boolean;
  revoke?: boolean;
  run?: GuardStage;
  files?: string[];
  command?: string;
}

const MODES = ["dryRun", "overwrite", "show", "approve", "revoke", "run"];
const alone = (option: Option): Option => option.conflicts(MODES.filter((mode) => mode !== option.attributeName()));

export function addHarness(program: Command): void {
  program
    .command("harness")
    .description("turn a skill's repeated failures into guard scripts, and run them")
    .argument("<skill>", "its name")
    .option("--dry-run", "try the guards on past runs, but install nothing")
    .option("--overwrite", "also replace guards that a person wrote or edited")
    .addOption(alone(new Option("--show", "print the installed guards")))
    .addOption(alone(new Option("--approve", "allow the installed guards to run, exactly as they are")))
    .addOption(alone(new Option("--revoke", "withdraw that approval")))
    .addOption(alone(choice("--run <stage>", "run an approved guard", ["pre_check", "verify_action", "post_verify"])))
    .option("--files <paths>", "with --run verify_action: the files about to be written", commaList)
    .option("--command <line>", "with --run verify_action: the command about to run")
    .action(
      action<HarnessOptions, [string]>(async (context, options, skill) => {
        if ((options.run === "verify_action") !== (options.files !== undefined || options.command !== undefined)) {
          throw new MemError("invalid_argument", "Use --run verify_action together with --files or --command.");
        }
        const guards = await context.mem.guards();
        if (options.run) return runStage(context, guards, skill, options.run, options);
        if (options.show || options.approve || options.revoke) return review(guards, skill, options);
        return generate(context, guards, skill, options);
      }),
    );
}

export async function generate(
  context: Context,
  guards: Guards,
  skill: string,
  { dryRun = false, overwrite }: HarnessOptions,
): Promise<Reply> {
  const plan = await guards.plan(skill, { overwrite });
  const { checks, changes, diagnostics } = plan;
  if (!dryRun) await guards.apply(plan);
  const json = toJson({ ...plan, dryRun, changes: summarizeChanges(changes) });
  if (checks.length === 0) {
    // Rejects a mistyped name, with the ones that were probably meant.
    const { stats } = await (await context.mem.router()).profile(skill);
    const short = stats.failure + stats.partial;
    const found = short < 2 ? `It has ${short === 0 ? "none" : "only one"}.` : `Its ${short} share no known cause.`;
    const text = `No guard for ${skill}: that takes two failures with one cause. ${found}\n${dim("`mem log` records a cause from --error, --feedback or --cause.")}`;
    return { json, text, diagnostics };
  }

  const done = changes
    .map((change) => `${change.action === "delete" ? "Removed" : "Installed"} ${change.path}`)
    .join("\n");
  const report = paragraphs(
    block(
      `Checks for ${skill}, tried on its past runs`,
      table(checks.map(checkRow), ["cause", "stage", "caught", "false alarms", ""]),
    ),
    dryRun ? formatChanges(changes) : done || "Nothing changed.",
  );
  const waiting = dryRun ? [] : (await guards.list(skill)).filter(({ approved }) => !approved);
  if (waiting.length === 0) return { json, text: report, diagnostics };
  const later = `Guards run only once you approve them. Read them with \`mem harness ${typed(skill)} --show\`, then use --approve.`;
  if (!context.interactive) return { json, text: paragraphs(report, later), diagnostics };
  print(`${paragraphs(report, ...waiting.map(formatScript))}\n`);
  // The scripts are already written, so cancelling only leaves them unapproved.
  const allowed = await confirm("Allow these scripts to run with the skill?").catch(() => false);
  if (!allowed) return { json, text: later, diagnostics };
  for (const script of waiting) await guards.approve(script);
  return { json, text: waiting.map(({ path }) => `Approved ${path}`).join("\n"), diagnostics };
}

function checkRow({ description, stage, trial, dropped }: GuardCheck): string[] {
  const counts = trial ? [`${trial.caught}/${trial.failures}`, `${trial.falseAlarms}/${trial.successes}`] : ["-", "-"];
  return [description, stage, ...counts, dropped ? yellow(`dropped: ${dropped}`) : green("kept")];
}

function formatScript({ path, text, approved }: InstalledGuard): string {
  return `${bold(path)} (${approved ? green("approved") : yellow("not approved")})\n${indented(text.trimEnd())}`;
}

async function review(guards: Guards, skill: string, { show, approve = false }: HarnessOptions): Promise<Reply> {
  const installed = await guards.list(skill);
  if (installed.length === 0)
    throw new MemError("guard_not_found", `${skill} has no guards. \`mem harness ${typed(skill)}\` makes them.`);
  if (show) return { json: { skill, scripts: installed }, text: paragraphs(...installed.map(formatScript)) };
  for (const script of installed) await (approve ? guards.approve(script) : guards.revoke(script));
  return {
    json: { skill, scripts: installed.map((script) => ({ ...script, approved: approve })) },
    text: installed.map(({ path }) => `${approve ? "Approved" : "Revoked"} ${path}`).join("\n"),
  };
}

async function runStage(
  context: Context,
  guards: Guards,
  skill: string,
  stage: GuardStage,
  { files, command }: HarnessOptions,
): Promise<Reply> {
  const result = await guards.run({ skill, stage, action: { files: files?.map(context.projectPath), command } });
  const { status, messages, suggestions, details } = result;
  const outcomes = {
    ok: [green("ok"), EXIT.done],
    none: [`${skill} has no ${stage} guard.`, EXIT.done],
    warn: [yellow("warn"), EXIT.done],
    block: [red("block"), EXIT.failed],
    error: [red("error"), EXIT.failed],
    unapproved: [yellow("skipped"), EXIT.needsDecision],
  } as const;
  const [label, exitCode] = outcomes[status];
  const advice =
    status === "unapproved"
      ? [`Read it with \`mem harness ${typed(skill)} --show\`, then use --approve.`]
      : suggestions;
  const lines = [
    ...(messages.length > 0 ? messages.map((message) => `${label} ${message}`) : [label]),
    ...advice.map(indented),
    ...(details ? [dim(indented(details))] : []),
  ];
  return { json: result, text: lines.join("\n"), exitCode };
}
