import type { Crystallized, CrystallizeOptions } from "@mem/sdk";
import type { Choices, ManifestLint } from "@mem/triggers/crystallize";
import { EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { formatDiagnostic, printAside } from "../../terminal/output.js";
import { type Agent, modelFromAsk } from "../ask-option.js";
import { askBlocks, askDecision } from "./ask.js";
import {
  closingLine,
  decisionJson,
  formatDecision,
  formatIssues,
  formatPreview,
  formatRemarks,
  formatWrite,
} from "./format.js";

import { reviewManifest } from "./review.js";
import { writeJson } from "./steps.js";

export interface Flags extends Pick<Choices, "store" | "drift" | "skip" | "block" | "unlisted"> {
  source?: string[];
  example?: Choices["examples"];
  cluster?: Choices["clusters"];
  ask?: Agent;
  yes?: boolean;
  yolo?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

const CONFIRM = {
  id: "confirm",
  message: "Crystallize these memories?",
  options: [
    { id: "proceed", label: "Proceed, despite any warnings" },
    { id: "edit", label: "Edit the manifest, then lint and write it" },
    { id: "cancel", label: "Cancel" },
  ],
};

type WithProposal = Extract<Crystallized, { proposal: unknown }>;

export async function runCrystallize(context: Context, flags: Flags): Promise<Reply> {
  const { choices, outcome } = await proposeAsking(context, flags);
  const reply = "proposal" in outcome ? await finish(context, choices, outcome, flags) : await stop(context, outcome);
  const { diagnostics } = outcome;
  // Standard output ends with the closing line, so warnings come before it.
  if (!flags.json) for (const diagnostic of diagnostics) printAside(formatDiagnostic(diagnostic));
  return { ...reply, json: { ...(reply.json as object), diagnostics } };
}

async function proposeAsking(
  { mem, env, interactive }: Context,
  flags: Flags,
): Promise<{ choices: Choices; outcome: Crystallized }> {
  const {
    store,
    drift,
    skip,
    block,
    unlisted,
    source: sources,
    example: examples,
    cluster: clusters,
    yes,
    yolo,
    dryRun,
  } = flags;
  const useDefaults = yolo || (dryRun && !interactive);
  const model = modelFromAsk(flags.ask, { env });
  let choices: CrystallizeOptions = {
    store,
    drift,
    skip,
    block,
    unlisted,
    sources,
    examples,
    clusters,
    useDefaults,
    model,
  };
  const accept = !dryRun && Boolean(yes || yolo);
  let outcome = await mem.crystallize({ ...choices, accept });
  if (!interactive || yolo) return { choices, outcome };

  const { current, existingStores } = await (await mem.crystallizer()).discover();
  while (outcome.status === "needs_user_input") {
    for (const decision of outcome.decisions) choices = await askDecision(decision, choices, current.hash);
    choices.store ??= existingStores[0]?.kind;
    outcome = await mem.crystallize({ ...choices, accept });
  }
  const blocks = "proposal" in outcome && !yes ? await askBlocks(outcome.proposal) : [];
  if (blocks.length === 0) return { choices, outcome };
  choices.block = [...(block ?? []), ...blocks];
  return { choices, outcome: await mem.crystallize(choices) };
}

async function stop({ mem }: Context, outcome: Exclude<Crystallized, WithProposal>): Promise<Reply> {
  if (outcome.status === "needs_user_input") {
    const { decisions } = outcome;
    const text = `${decisions.map(formatDecision).join("\n\n")}\n\nNothing was written. --yolo takes the default answers.`;
    return { json: { ...outcome, decisions: decisions.map(decisionJson) }, text, exitCode: EXIT.needsDecision };
  }
  if (outcome.status === "aborted")
    return { json: outcome, text: "Aborted. Nothing was changed.", exitCode: EXIT.failed };
  const { current } = await (await mem.crystallizer()).discover();
  return { json: outcome, text: `No auto-memories to crystallize. There are none in ${current.dir}.` };
}

async function finish(context: Context, choices: Choices, proposed: WithProposal, flags: Flags): Promise<Reply> {
  const { proposal } = proposed;
  const { store, force, leftOut, suggestBlock, assumed } = proposal;
  const accepted = flags.yes || flags.yolo;
  const reviewing = context.interactive && !accepted;
  const remarks = formatRemarks(proposal, !context.interactive && (flags.dryRun || !accepted));
  if (flags.dryRun && force.length > 0) remarks.push(`To write this manifest, add --force-only ${force.join(",")}.`);
  if (!flags.json) for (const remark of remarks) printAside(remark);

  const manifest = reviewing ? await reviewManifest(proposal.manifest, force) : proposal.manifest;
  const facts = { store, force, left_out: leftOut, suggest_block: suggestBlock, assumed: assumed.map(decisionJson) };
  if (flags.dryRun)
    return { json: { status: "dry_run", ...manifest, ...facts }, text: JSON.stringify(manifest, null, 2) };

  const outcome = reviewing ? await context.mem.crystallize({ ...choices, accept: manifest }) : proposed;
  if (!("proposal" in outcome)) return stop(context, outcome);
  const { lint } = outcome;
  const shown =
    reviewing || manifest.memories.length === 0
      ? []
      : [formatPreview(lint.manifest ?? manifest, force), ...findings(lint)];
  if (outcome.status === "done") {
    const written = describeWrite(context, outcome);
    const json = { ...(written.json as object), warnings: lint.warnings, ...facts };
    return { ...written, json, text: [...shown, written.text].join("\n\n") };
  }
  const byHand = "To edit first: mem crystallize --dry-run > manifest.json, then mem crystallize write manifest.json.";
  if (outcome.status === "lint_failed") {
    const text = [...shown, `Nothing was written. ${byHand}`].join("\n\n");
    return { json: { status: "lint_failed", ...lint, ...facts }, text, exitCode: EXIT.failed };
  }
  const text = [...shown, `Add --yes to write them. ${byHand}`].join("\n\n");
  return {
    json: { status: "needs_user_input", question: CONFIRM, ...lint, ...facts },
    text,
    exitCode: EXIT.needsDecision,
  };
}

function describeWrite(
  context: Context,
  { proposal, result, sample }: Extract<WithProposal, { status: "done" }>,
): Reply {
  const { written, skipped, errors } = result;
  const summary = closingLine(proposal.store, written.length, skipped.length, sample);
  const missed = written.length > 0 && sample?.fired === false;
  const advice = missed
    ? `${sample.name} is silent on "${sample.example}". Widen its trigger, then run \`mem triggers test\`.`
    : "";
  // The closing line counts those that were already there.
  const listed = {
    ...result,
    skipped: skipped.filter(({ name }) => !proposal.existing.some((memory) => memory.name === name)),
  };
  return {
    json: { status: "done", ...writeJson(result), sample: sample ?? null, summary },
    text: [formatWrite(context, listed), advice, summary].filter((part) => part !== "").join("\n"),
    exitCode: errors.length > 0 || missed ? EXIT.failed : EXIT.done,
  };
}

function findings(lint: ManifestLint): string[] {
  return lint.errors.length + lint.warnings.length > 0 ? [formatIssues(lint)] : [];
}
