import { unique } from "../derive/patterns.js";
import { toManifest } from "../manifest/convert.js";
import { type Note, readNotes } from "../sources/collect-notes.js";
import { parseNoteSource } from "../sources/machine.js";
import type { Workspace } from "../workspace.js";
import { activeKinds, readInstalled, storesOfKind } from "../write/installed.js";
import { checkNames, chooseSources, newNotes } from "./choose-notes.js";
import { createNoteDeriver } from "./derive-notes.js";
import { driftGate, rederiveDrifted } from "./drift-gate.js";
import { applyBlocks, tidy } from "./finish-memories.js";
import { preferGivenWhen } from "./given-when.js";
import type { Batch, Choices, Proposal } from "./proposal.js";
import { askAboutDrift, askForStore } from "./questions.js";
import { rivals, settleClusters } from "./settle-clusters.js";

/** Goes through the steps as far as the choices allow. It changes nothing, so call it again with each answer. */
export async function propose(workspace: Workspace, choices: Choices): Promise<Proposal> {
  const discovery = await workspace.discover();
  if (discovery.current.count === 0 && discovery.siblings.length === 0) return { status: "no_notes" };
  const { kind: store } = storesOfKind(workspace.stores, choices.store)[0];
  const batch: Batch = { store, memories: [], force: [], existing: [], leftOut: [], suggestBlock: [], open: [] };
  const waiting = (): Proposal | undefined =>
    batch.open[0] && !choices.useDefaults
      ? { status: "needs_user_input", question: batch.open[0].question, decisions: batch.open }
      : undefined;

  const kinds = activeKinds(workspace.stores);
  const sources = chooseSources(discovery, choices.sources, batch.open);
  if (choices.store === undefined && kinds.length > 1) batch.open.push(askForStore(kinds));
  const unplaced = waiting();
  if (unplaced) return unplaced;

  const { memories: loaded, diagnostics } = await readInstalled(workspace.stores);
  const stale = await driftGate(workspace, store, diagnostics);
  if (stale && choices.drift === "abort") return { status: "aborted" };
  if (stale && choices.drift === undefined) batch.open.push(askAboutDrift(stale));
  const gated = waiting();
  if (gated) return gated;

  const drifted = choices.drift === "rederive" ? (stale?.results ?? []).filter((r) => r.status === "drifted") : [];
  const driftedProjects = drifted.flatMap(({ source }) => parseNoteSource(source)?.project ?? []);
  const notes: Note[] = [];
  for (const project of unique([...sources, ...driftedProjects])) {
    const read = await readNotes(workspace.folderOf(project));
    notes.push(...read.notes);
    diagnostics.push(...read.diagnostics);
  }
  checkNames(choices, [...notes, ...loaded]);
  const derive = preferGivenWhen(batch, choices, (into) => createNoteDeriver(into, choices, discovery.repo, notes));
  const inTarget = loaded.filter((memory) => memory.store === store).map(toManifest);
  rederiveDrifted(batch, inTarget, unique(drifted.flatMap((r) => r.memories)), notes, derive, choices);
  const chosenNotes = notes.filter(({ project }) => sources.includes(project));
  const fresh = newNotes(batch, chosenNotes, inTarget, choices).flatMap((note) => derive(note) ?? []);
  const underived = waiting();
  if (underived) return underived;

  const settled = settleClusters(batch, fresh, rivals(batch, loaded, workspace.now), choices.clusters);
  const unsettled = waiting();
  if (unsettled) return unsettled;

  // A merge into a memory that was just derived again replaces that version.
  const rederived = batch.memories.filter(({ name }) => !settled.some((memory) => memory.name === name));
  const memories = applyBlocks([...rederived, ...settled], inTarget, choices.block ?? []).map(tidy);
  const plain = memories.filter(({ enforce, merged_sources }) => enforce !== "block" && !merged_sources);
  return {
    status: "ready",
    store,
    manifest: { memories },
    force: unique(batch.force),
    existing: loaded
      .filter(
        (memory) =>
          memory.store === store && batch.existing.includes(memory.name) && !batch.force.includes(memory.name),
      )
      .map(({ name, path }) => ({ name, path })),
    leftOut: batch.leftOut,
    suggestBlock: plain.map(({ name }) => name).filter((name) => batch.suggestBlock.includes(name)),
    assumed: batch.open,
    diagnostics,
  };
}
