import { MemError } from "@mem/core";
import { CAUSE_KINDS, formatRun, SIGNAL_FIELDS, STATUSES, TRIGGERS } from "@mem/core/internal/experience";
import { nearestNames } from "@mem/core/internal/text";
import {
  type Cause,
  type Experience,
  type Router,
  type RunInput,
  type Signals,
  signalsFromPrompt,
  type VerdictInput,
} from "@mem/router";
import type { Command } from "commander";
import { action, commaList, type Reply, wholeNumber } from "../../command.js";
import type { Context } from "../../context.js";
import { dim, yellow } from "../../terminal/style.js";
import { inColor } from "./format.js";
import { addTaskOptions, choice, chosen, type TaskOptions, taskDetails } from "./options.js";

interface LogOptions
  extends TaskOptions,
    Pick<RunInput, "outcome" | "feedback" | "error" | "cause" | "trigger" | "dirtyAtStart"> {
  correct?: string;
  signal?: Signals;
  command?: string[];
  duration?: number;
  tokens?: number;
  toolCalls?: number;
}

export function addLog(program: Command): void {
  const command = program
    .command("log")
    .description("record how a skill's run went")
    .argument("[skill]", "the skill that ran")
    .argument("[task...]", "what it was asked to do")
    .addOption(choice("--outcome <status>", "inferred from --signal, --feedback and --error when left out", STATUSES))
    .option("--signal <names>", `what followed the run: ${Object.values(SIGNAL_FIELDS).join(", ")}`, signalList)
    .option("--feedback <text>", "what the user said next")
    .option("--error <text>", "the error that ended the run")
    .option(
      "--cause <kind[=subject]>",
      `recognised in --error and --feedback when left out: ${CAUSE_KINDS.join(", ")}`,
      cause,
    )
    .option("--command <line>", "a shell command that it ran; may be repeated", (line, earlier: string[] = []) => [
      ...earlier,
      line,
    ])
    .option("--dirty-at-start", "there were uncommitted changes when it began");
  addTaskOptions(command, "the files that it changed, separated by commas")
    .addOption(choice("--trigger <trigger>", "why it ran", TRIGGERS))
    .option("--duration <seconds>", "how long it took", wholeNumber(0))
    .option("--tokens <count>", "the tokens that it used", wholeNumber(0))
    .option("--tool-calls <count>", "the tool calls that it made", wholeNumber(0))
    .option("--correct <id>", "replace the outcome of an earlier run, instead of adding one")
    .action(
      action<LogOptions, [string | undefined, string[]]>(async (context, options, skill, words) => {
        const { signature, context: facts, files } = taskDetails(context, options);
        const verdict = { ...verdictOf({ ...options, files }, skill), ...(files && { files }) };
        if (options.correct !== undefined) {
          if (verdict.outcome || verdict.signals || verdict.error || verdict.cause)
            return correctRun(context, options.correct, verdict);
          throw new MemError(
            "invalid_argument",
            "Say what the outcome was, as in `mem log --correct ID --outcome failure`.",
          );
        }
        const task = words.join(" ").trim();
        if (skill === undefined || task === "") {
          throw new MemError(
            "invalid_argument",
            'Name the skill and its task, as in `mem log maintenance "fix the login" --outcome success`.',
          );
        }
        return logRun(context, { ...verdict, skill, task, signature, context: facts, trigger: options.trigger });
      }),
    );
}

export async function logRun(context: Context, input: RunInput): Promise<Reply> {
  const router = await context.mem.router();
  return reply("Logged", await router.log(input), router);
}

export async function correctRun(context: Context, id: string, verdict: VerdictInput): Promise<Reply> {
  const router = await context.mem.router();
  return reply("Corrected", await router.correct(id, verdict), router);
}

function reply(verb: string, run: Experience, router: Router): Reply {
  const { id, skill, status, confidence, signature, cause } = run;
  const names = router.skills.map(({ name }) => name);
  const [near] = names.includes(skill) ? [] : nearestNames(skill, names);
  const lines = [
    `${verb} ${skill}: ${inColor(status)}${confidence ? ` (${confidence.replace("_", " ")} confidence)` : ""}  ${dim(id)}`,
    dim(`  ${signature.intent}, ${signature.scale}, ${signature.domain}: ${signature.keywords.join(" ")}`),
    cause && `  Cause: ${cause.kind} ${cause.subject ?? ""}`.trimEnd(),
    status === "unknown" && `  It stays out of the statistics until \`mem log --correct ${id} --outcome STATUS\`.`,
    near && yellow(`  No skill is named ${skill}. Did you mean ${near}?`),
  ];
  const { diagnostics } = router;
  return { json: { ...JSON.parse(formatRun(run)), diagnostics }, text: lines.filter(Boolean).join("\n"), diagnostics };
}

function verdictOf(options: LogOptions, skill: string | undefined): VerdictInput {
  const { outcome, feedback, error, cause, dirtyAtStart, files, command: commands } = options;
  // Feedback describes this run. It never means "the user moved on", and an error in it counts as a correction.
  const { userProceeded, errorOccurred, ...said } = signalsFromPrompt(feedback ?? "", { skill, files, commands });
  const signals = { ...said, ...(errorOccurred && { userCorrected: true }), ...options.signal };
  const metrics = { durationSec: options.duration, tokensUsed: options.tokens, toolCalls: options.toolCalls };
  return {
    outcome,
    feedback,
    error,
    cause,
    dirtyAtStart,
    metrics,
    ...(commands && { commands }),
    ...(Object.keys(signals).length > 0 && { signals }),
  };
}

function signalList(value: string, earlier: Signals = {}): Signals {
  const fields = commaList(value).map((name) => chosen(name, Object.values(SIGNAL_FIELDS)));
  const seen = Object.entries(SIGNAL_FIELDS).filter(([, field]) => fields.includes(field));
  return { ...earlier, ...Object.fromEntries(seen.map(([name]) => [name, true])) };
}

function cause(value: string): Cause {
  const [kind = "", ...subject] = value.split("=");
  return { kind: chosen(kind, CAUSE_KINDS), ...(subject.length > 0 && { subject: subject.join("=") }) };
}
