import type { Diagnostic } from "@mem/core";
import type { Model } from "@mem/extract";
import {
  type Choices,
  lintManifest,
  type Manifest,
  type ManifestLint,
  type Proposal,
  type ReadyProposal,
  type SmokeTest,
  type WriteResult,
} from "@mem/triggers/crystallize";
import { askAboutNotes } from "../model/ask-about-notes.js";
import type { Workspace } from "../workspace.js";
import { openCrystallizer } from "./open.js";

/** Options of `crystallize`. The choices answer its questions. */
export interface CrystallizeOptions extends Choices {
  /** `true` writes the proposed manifest, and a manifest is written in its place. Default: nothing is written. */
  accept?: boolean | Manifest;
  /** Take the default answer to every question, and accept. It never sets a block. Default: `false`. */
  yolo?: boolean;
  /** Writes `when` for each new note. Default: the `model` of `createMem`. */
  model?: Model;
}

/** How far `crystallize` came. `proposed` waits for `accept`. */
export type Crystallized = { diagnostics: Diagnostic[] } & (
  | Exclude<Proposal, ReadyProposal>
  | { status: "proposed" | "lint_failed"; proposal: ReadyProposal; lint: ManifestLint }
  | { status: "done"; proposal: ReadyProposal; lint: ManifestLint; result: WriteResult; sample?: SmokeTest }
);

export async function crystallize(workspace: Workspace, options: CrystallizeOptions = {}): Promise<Crystallized> {
  const { yolo = false, accept = yolo, useDefaults = yolo, model = workspace.options.model, ...choices } = options;
  const crystallizer = await openCrystallizer(workspace);
  const asked = model && (await askAboutNotes(model, crystallizer, { ...choices, useDefaults }));
  const proposal = await crystallizer.propose({ whenFor: asked?.whenFor, ...choices, useDefaults });
  const found = [...crystallizer.diagnostics, ...(asked?.diagnostics ?? [])];
  if (proposal.status !== "ready") return { ...proposal, diagnostics: found };

  const { store, force, existing } = proposal;
  const diagnostics = [...found, ...proposal.diagnostics];
  const lint = lintManifest(typeof accept === "object" ? accept : proposal.manifest);
  if (!lint.manifest || lint.errors.length > 0) return { status: "lint_failed", proposal, lint, diagnostics };
  // With nothing new to write, there is nothing to accept, and the memories that exist are tried.
  if (!accept && lint.manifest.memories.length > 0) return { status: "proposed", proposal, lint, diagnostics };

  const written = await crystallizer.apply(await crystallizer.planWrite(lint.manifest, { store, force }));
  const tried = written.written.length > 0 ? written.written : existing;
  const sample = await crystallizer.smokeTest(
    store,
    tried.map(({ name }) => name),
  );
  const skipped = [...written.skipped, ...existing.map((memory) => ({ ...memory, reason: "exists" }))];
  return { status: "done", proposal, lint, result: { ...written, skipped }, sample, diagnostics };
}
