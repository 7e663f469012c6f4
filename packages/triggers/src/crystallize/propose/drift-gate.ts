import type { Diagnostic } from "@mem/core";
import { messageOf } from "@mem/core/internal";
import { type ManifestMemory, sourcesOf } from "../manifest/manifest.js";
import type { Note } from "../sources/collect-notes.js";
import { parseNoteSource } from "../sources/machine.js";
import { isStale, type Staleness } from "../sources/staleness.js";
import type { Workspace } from "../workspace.js";
import { activeKinds, storesOfKind } from "../write/installed.js";
import { type DeriveNote, rederive } from "./derive-notes.js";
import type { Batch, Choices } from "./proposal.js";

/** The target store's drift, if it has any. Drift elsewhere, and a check that cannot run, are only warnings. */
export async function driftGate(
  workspace: Workspace,
  target: string,
  diagnostics: Diagnostic[],
): Promise<Staleness | undefined> {
  let stale: Staleness | undefined;
  for (const kind of activeKinds(workspace.stores)) {
    const file = storesOfKind(workspace.stores, kind)[0].dir;
    try {
      const staleness = await workspace.staleness(kind);
      if (!staleness.results.some(isStale)) continue;
      const message = `memories here have drifted from their sources. See \`mem crystallize staleness --store ${kind}\`.`;
      if (kind === target) stale = staleness;
      else diagnostics.push({ file, code: "store_drifted", message });
    } catch (error) {
      diagnostics.push({ file, code: "drift_unchecked", message: `the drift check was skipped: ${messageOf(error)}` });
    }
  }
  return stale;
}

export function rederiveDrifted(
  batch: Batch,
  installed: readonly ManifestMemory[],
  drifted: readonly string[],
  notes: readonly Note[],
  derive: DeriveNote,
  { skip = [] }: Choices,
): void {
  const bySource = new Map(notes.filter(({ name }) => !skip.includes(name)).map((note) => [note.source, note]));
  for (const memory of installed.filter(({ name }) => drifted.includes(name) && !skip.includes(name))) {
    const updated = rederive(memory, (source) => bySource.get(source), derive);
    if (updated) {
      batch.memories.push(updated);
      batch.force.push(updated.name);
    } else if (sourcesOf(memory).some(({ source }) => !parseNoteSource(source))) {
      batch.leftOut.push({ name: memory.name, reason: "its source is no auto-memory note, so update it by hand" });
    }
  }
}
