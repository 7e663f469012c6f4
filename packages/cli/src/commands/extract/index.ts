import { MemError } from "@mem/core";
import { isRecord } from "@mem/core/internal";
import { type Candidate, type Decision, type Extraction, formatReport, type SubmittedCandidate } from "@mem/extract";
import { formatPreamble } from "@mem/extract/internal";
import type { Mem } from "@mem/sdk";
import type { Command } from "commander";
import { action, commaList, EXIT, type Reply, wholeNumber } from "../../command.js";
import type { Context } from "../../context.js";
import { readJsonInput } from "../../read-input.js";
import { toCamelCase } from "../../snake-case.js";
import { print, printAside } from "../../terminal/output.js";
import { askText, cancelled, choose } from "../../terminal/prompts.js";
import { dim } from "../../terminal/style.js";
import { type Agent, askOption, modelFromAsk } from "../ask-option.js";
import { askDecisions, type TriggerPreview } from "./ask-decisions.js";
import { extractionJson, formatReview, styleReport, WORDING_ADVICE } from "./format.js";
import { modelFromFlags } from "./openai-compatible.js";

type ExtractSettings = NonNullable<Parameters<Mem["extract"]>[1]>;

interface Flags {
  finished?: boolean;
  proceed?: boolean;
  maxChanges?: number;
  limit?: number;
  all?: boolean;
  yolo?: boolean;
  accept?: string[];
  decisions?: string;
  candidates?: string;
  triggers: boolean;
  dryRun?: boolean;
  ask?: Agent;
  model?: string;
  modelUrl?: string;
  modelTimeout?: number;
}

export function register(program: Command): void {
  program
    .command("extract")
    .description("find the lessons in finished work, and review them")
    .argument("[path...]", "each work item's folder, files or id")
    .option("--finished", "take every finished work item that is not yet extracted")
    .option("--proceed", "go on even if it may be unfinished, or many files changed")
    .option("--max-changes <n>", "how many changed files to allow", wholeNumber(0))
    .option("--limit <n>", "how many candidates to present", wholeNumber(1))
    .option("--all", "also show the candidates beyond the limit")
    .option("--yolo", "save every candidate that has its words and no conflict, and forget likely resolved bugs")
    .option("--accept <ids>", "save these candidates", commaList)
    .option("--decisions <file>", "apply the decisions in this JSON file, or - for standard input")
    .option("--candidates <file>", "use the candidates in this JSON file, or - for standard input")
    .option("--no-triggers", "save lessons without proposed triggers")
    .option("--dry-run", "show what would be written")
    .addOption(askOption("word the lessons and name their moments").conflicts(["model", "modelUrl"]))
    .option("--model <name>", "let this model do that; its key comes from MEM_MODEL_API_KEY")
    .option("--model-url <url>", "the model's OpenAI-compatible endpoint, such as http://localhost:11434/v1")
    .option("--model-timeout <seconds>", "how long to wait for one model call (default: 120)", wholeNumber(1))
    .action(action<Flags, [string[]]>(runExtract));
}

async function runExtract(context: Context, flags: Flags, paths: string[]): Promise<Reply> {
  const { yolo, dryRun = false, triggers, all } = flags;
  const mem = await context.memories();
  if (flags.decisions === "-" && flags.candidates === "-") {
    throw new MemError(
      "invalid_argument",
      "Only one of --decisions and --candidates can read standard input. Put the other in a file.",
    );
  }
  if (flags.finished && paths.length > 0)
    throw new MemError("invalid_argument", "Give either --finished or the work items, not both.");
  const given = await givenDecisions(context, flags);
  const settings = await settingsFrom(context, flags);
  // Unattended and with no model, nobody can word the passages that an earlier run left, so skip those items.
  const finished = yolo && !settings.model ? "unreviewed" : true;
  const found = await extractAsking(context, flags.finished ? { finished } : paths, settings);
  const extraction = triggers ? found : withoutArrivals(found);
  const { question, diagnostics } = extraction;
  const report = styleReport(formatReport(extraction, { all }));
  if (question) {
    const raise = question.id === "too_many_changes" ? ", or raise the threshold with --max-changes" : "";
    const text = `${report}\nTo go on, add --proceed${raise}.`;
    return { json: extractionJson(extraction), text, diagnostics, exitCode: EXIT.needsDecision };
  }

  const hasChoices =
    extraction.candidates.length + extraction.moreCandidates.length + extraction.resolvedBugs.length > 0;
  const asks = context.interactive && !dryRun && !given && hasChoices;
  if (!asks && !yolo && !given) {
    const text = report + nextSteps(extraction, all);
    return { json: extractionJson(extraction), text, diagnostics, exitCode: exitCodeOf(extraction) };
  }

  let decisions = given;
  if (asks) {
    const held = yolo ? await mem.review(extraction, { yolo, triggers, dryRun: true }) : undefined;
    // Each question shows its own candidate, so the full report would show that one twice.
    print(
      held?.questions.length === 0 || extraction.candidates.length === 0
        ? report
        : styleReport(formatPreamble(extraction)),
    );
    const preview: TriggerPreview = async (own) => {
      const { outcomes } = await mem.review(extraction, { decisions: own, dryRun: true });
      return outcomes.find((outcome) => outcome.triggers)?.arrives;
    };
    decisions = await askDecisions(extraction, {
      only: held?.questions.map(({ id }) => id),
      preview: triggers ? preview : undefined,
    });
  }
  const plan = await mem.review(extraction, { decisions, yolo, dryRun, triggers });
  return {
    json: extractionJson(extraction, plan, dryRun),
    text: `${asks ? "" : `${report}\n`}\n${formatReview(plan, dryRun)}`,
    diagnostics,
    exitCode: plan.status === "needs_user_input" ? EXIT.needsDecision : exitCodeOf(extraction),
  };
}

/** `arrives` describes the proposed triggers, which --no-triggers leaves out. */
function withoutArrivals(extraction: Extraction): Extraction {
  const strip = ({ arrives, ...candidate }: Candidate): Candidate => candidate;
  const { candidates, moreCandidates } = extraction;
  return { ...extraction, candidates: candidates.map(strip), moreCandidates: moreCandidates.map(strip) };
}

function exitCodeOf({ items = [] }: Extraction): Reply["exitCode"] {
  if (items.some(({ question }) => question)) return EXIT.needsDecision;
  return items.some(({ error }) => error) ? EXIT.failed : EXIT.done;
}

async function settingsFrom(context: Context, flags: Flags): Promise<ExtractSettings> {
  const { proceed, maxChanges, limit, modelTimeout } = flags;
  const candidates =
    flags.candidates === undefined
      ? undefined
      : await readList<SubmittedCandidate>(context, flags.candidates, "candidates");
  const modelLimits = { timeoutMs: modelTimeout && modelTimeout * 1000 };
  const model = modelFromAsk(flags.ask, context) ?? modelFromFlags(flags, context.env);
  const onProgress: ExtractSettings["onProgress"] = ({ source, index, total }) =>
    printAside(dim(`[${index}/${total}] ${source}`));
  return { proceed, maxChanges, limit, candidates, model, modelLimits, onProgress };
}

async function givenDecisions(context: Context, { accept, decisions }: Flags): Promise<Decision[] | undefined> {
  const accepted = accept?.map((candidate): Decision => ({ candidate, action: "accept" }));
  return decisions === undefined
    ? accepted
    : [...(await readList<Decision>(context, decisions, "decisions")), ...(accepted ?? [])];
}

/** A JSON list, bare or under `key`. The library checks its items. */
async function readList<T>(context: Context, source: string, key: string): Promise<T[]> {
  const json = await readJsonInput(context, source);
  const list = isRecord(json) ? json[key] : json;
  if (Array.isArray(list)) return toCamelCase(list) as T[];
  throw new MemError("invalid_input", `--${key} needs a JSON list, or an object with a "${key}" list.`);
}

async function extractAsking(
  context: Context,
  work: Parameters<Mem["extract"]>[0],
  settings: ExtractSettings,
  answered: string[] = [],
): Promise<Extraction> {
  const extraction = await context.mem.extract(work, { ...settings, proceed: settings.proceed || answered });
  const { question, changes } = extraction;
  // With several items, each has a question of its own, so none is asked here.
  if (!question || !context.interactive || extraction.items) return extraction;
  const answer = await choose(question.message, question.options);
  if (answer === "abort") throw cancelled();
  if (answer === "proceed") return extractAsking(context, work, settings, [...answered, question.id]);
  const threshold = await askText("Threshold for this run", String(changes?.count), (text) =>
    /^\d+$/.test(text) ? undefined : "Give a whole number.",
  );
  return extractAsking(context, work, { ...settings, maxChanges: Number(threshold) }, answered);
}

function nextSteps({ candidates, moreCandidates, resolvedBugs, items }: Extraction, all = false): string {
  const hasConflicts = candidates.some(({ conflicts }) => conflicts.length > 0);
  const worded = candidates.filter(({ needsWords }) => !needsWords).length;
  const limits = [
    ...(hasConflicts ? ["without a conflict"] : []),
    ...(worded < candidates.length ? ["that have their words"] : []),
  ];
  const which = limits.length > 0 ? `those ${limits.join(" ")}` : "them all";
  const steps = [
    ...(candidates.length > 0 ? ["Nothing was saved."] : []),
    ...(worded > 0 ? [`Add --yolo to save ${which}, or --accept with their ids.`] : []),
    ...(worded < candidates.length ? [WORDING_ADVICE] : []),
    ...(items?.some(({ question }) => question) ? ["Add --proceed to read the items that ask for it."] : []),
    ...(resolvedBugs.some(({ confidence }) => confidence === "likely")
      ? ["--yolo forgets the likely resolved bugs."]
      : []),
    ...(hasConflicts
      ? ['Settle a conflict in a terminal, or pass --decisions a file with [{"candidate": "ID", "action": "replace"}].']
      : []),
    ...(moreCandidates.length > 0 && !all ? ["Add --all to see the rest."] : []),
  ];
  return steps.length > 0 ? `\n\n${dim(steps.join(" "))}` : "";
}
