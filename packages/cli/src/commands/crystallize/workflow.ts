import {
  type Choices,
  type Crystallizer,
  lintManifest,
  type Manifest,
  type ManifestLint,
  type Proposal,
  type ReadyProposal,
} from "@mem/triggers/crystallize";
import { EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { formatDiagnostic, printAside } from "../../terminal/output.js";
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
import { openCrystallizer } from "./open.js";
import { reviewManifest } from "./review.js";
import { writeJson } from "./steps.js";

export interface Flags extends Pick<Choices, "store" | "drift" | "skip" | "block" | "unlisted"> {
  source?: string[];
  example?: Choices["examples"];
  cluster?: Choices["clusters"];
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

export async function runCrystallize(context: Context, flags: Flags): Promise<Reply> {
  const { crystallizer, diagnostics: early } = await openCrystallizer(context);
  const proposal = await proposeAsking(context, crystallizer, flags);
  const diagnostics = [...early, ...(proposal.status === "ready" ? proposal.diagnostics : [])];
  const reply =
    proposal.status === "ready"
      ? await finish(context, crystallizer, proposal, flags)
      : await stop(crystallizer, proposal);
  // Standard output ends with the closing line, so warnings come before it.
  if (!flags.json) for (const diagnostic of diagnostics) printAside(formatDiagnostic(diagnostic));
  return { ...reply, json: { ...(reply.json as object), diagnostics } };
}

async function proposeAsking(context: Context, crystallizer: Crystallizer, flags: Flags): Promise<Proposal> {
  const { store, drift, skip, block, unlisted, source: sources, example: examples, cluster: clusters } = flags;
  const useDefaults = flags.yolo || (flags.dryRun && !context.interactive);
  let choices: Choices = { store, drift, skip, block, unlisted, sources, examples, clusters, useDefaults };
  let proposal = await crystallizer.propose(choices);
  if (!context.interactive || flags.yolo) return proposal;
  const { current, existingStores } = await crystallizer.discover();
  while (proposal.status === "needs_user_input") {
    for (const decision of proposal.decisions) choices = await askDecision(decision, choices, current.hash);
    choices.store ??= existingStores[0]?.kind;
    proposal = await crystallizer.propose(choices);
  }
  const blocks = proposal.status === "ready" && !flags.yes ? await askBlocks(proposal) : [];
  return blocks.length === 0 ? proposal : crystallizer.propose({ ...choices, block: [...(block ?? []), ...blocks] });
}

async function stop(crystallizer: Crystallizer, proposal: Exclude<Proposal, ReadyProposal>): Promise<Reply> {
  if (proposal.status === "needs_user_input") {
    const { decisions } = proposal;
    const text = `${decisions.map(formatDecision).join("\n\n")}\n\nNothing was written. --yolo takes the default answers.`;
    return { json: { ...proposal, decisions: decisions.map(decisionJson) }, text, exitCode: EXIT.needsDecision };
  }
  if (proposal.status === "aborted")
    return { json: proposal, text: "Aborted. Nothing was changed.", exitCode: EXIT.failed };
  const { current } = await crystallizer.discover();
  return { json: proposal, text: `No auto-memories to crystallize. There are none in ${current.dir}.` };
}

async function finish(
  context: Context,
  crystallizer: Crystallizer,
  proposal: ReadyProposal,
  flags: Flags,
): Promise<Reply> {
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

  const lint = lintManifest(manifest);
  const shown =
    reviewing || manifest.memories.length === 0
      ? []
      : [formatPreview(lint.manifest ?? manifest, force), ...findings(lint)];
  const byHand = "To edit first: mem crystallize --dry-run > manifest.json, then mem crystallize write manifest.json.";
  if (lint.errors.length > 0) {
    const text = [...shown, `Nothing was written. ${byHand}`].join("\n\n");
    return { json: { status: "lint_failed", ...lint, ...facts }, text, exitCode: EXIT.failed };
  }
  if (shown.length > 0 && !accepted) {
    const text = [...shown, `Add --yes to write them. ${byHand}`].join("\n\n");
    const json = { status: "needs_user_input", question: CONFIRM, ...lint, ...facts };
    return { json, text, exitCode: EXIT.needsDecision };
  }
  const written = await write(context, crystallizer, proposal, lint.manifest ?? manifest);
  return {
    ...written,
    json: { ...(written.json as object), warnings: lint.warnings, ...facts },
    text: [...shown, written.text].join("\n\n"),
  };
}

async function write(
  context: Context,
  crystallizer: Crystallizer,
  { store, force, existing }: ReadyProposal,
  manifest: Manifest,
): Promise<Reply> {
  const result = await crystallizer.apply(await crystallizer.planWrite(manifest, { store, force }));
  const names = result.written.map(({ name }) => name);
  const sample = await crystallizer.smokeTest(store, names.length > 0 ? names : existing.map(({ name }) => name));
  const skipped = [...result.skipped, ...existing.map((memory) => ({ ...memory, reason: "exists" }))];
  const summary = closingLine(store, names.length, skipped.length, sample);
  const missed = names.length > 0 && sample?.fired === false;
  const advice = missed
    ? `${sample.name} is silent on "${sample.example}". Widen its trigger, then run \`mem triggers test\`.`
    : "";
  return {
    json: { status: "done", ...writeJson({ ...result, skipped }), sample: sample ?? null, summary },
    text: [formatWrite(context, result), advice, summary].filter((part) => part !== "").join("\n"),
    exitCode: result.errors.length > 0 || missed ? EXIT.failed : EXIT.done,
  };
}

function findings(lint: ManifestLint): string[] {
  return lint.errors.length + lint.warnings.length > 0 ? [formatIssues(lint)] : [];
}
