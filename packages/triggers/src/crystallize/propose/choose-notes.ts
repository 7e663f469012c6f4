import { MemError } from "@mem/core/internal";
import { nearestNames } from "@mem/core/internal/text";
import { type ManifestMemory, sourcesOf } from "../manifest/manifest.js";
import { type Note, newestByName } from "../sources/collect-notes.js";
import type { Discovery } from "../sources/discover.js";
import type { Batch, Choices, OpenQuestion } from "./proposal.js";
import { askForSources } from "./questions.js";

/** A folder that only has a similar name may be another project's, so it is never read unasked. */
export function chooseSources(
  { current, siblings }: Discovery,
  chosen: Choices["sources"],
  open: OpenQuestion[],
): string[] {
  const available = [current, ...siblings].filter(({ count }) => count > 0);
  if (chosen) {
    return chosen.map((name) => {
      const source = available.find(({ hash }) => hash === name) ?? available.find(({ branch }) => branch === name);
      if (source) return source.hash;
      const known = available.map(({ hash }) => hash).join(", ");
      throw new MemError("invalid_argument", `"${name}" is no auto-memory folder with notes. Choose from ${known}.`);
    });
  }
  if (available.length > 1 || !available[0]?.worktree) open.push(askForSources(available));
  return (current.count > 0 ? [current] : available.filter(({ worktree }) => worktree)).map(({ hash }) => hash);
}

/** The notes that no memory of the target store covers yet, by name or by source. */
export function newNotes(
  batch: Batch,
  notes: readonly Note[],
  installed: readonly ManifestMemory[],
  choices: Choices,
): Note[] {
  const leaveOut = ({ name }: Note, reason: string): [] => {
    batch.leftOut.push({ name, reason });
    return [];
  };
  const covering = new Map(
    installed.flatMap((memory) =>
      [memory.name, ...sourcesOf(memory).map((s) => s.source)].map((key) => [key, memory.name]),
    ),
  );
  const listed = notes.flatMap((note) =>
    note.indexed || choices.unlisted ? note : leaveOut(note, "MEMORY.md does not list it"),
  );
  const { newest, superseded } = newestByName(listed);
  for (const note of superseded) leaveOut(note, `${note.source} is older than another note of this name`);
  return newest.flatMap((note) => {
    const cover = covering.get(note.name) ?? covering.get(note.source);
    if (cover === undefined) return choices.skip?.includes(note.name) ? leaveOut(note, "it was skipped") : note;
    batch.existing.push(cover);
    return [];
  });
}

export function checkNames(
  { skip = [], examples = {}, clusters = {} }: Choices,
  known: readonly { name: string }[],
): void {
  const names = known.map(({ name }) => name);
  const unknown = [...skip, ...Object.keys(examples), ...Object.keys(clusters)].find(
    (n) => n !== "*" && !names.includes(n),
  );
  if (unknown === undefined) return;
  const [nearest] = nearestNames(unknown, names);
  throw new MemError(
    "invalid_argument",
    `No note is named "${unknown}". ${nearest ? `Did you mean ${nearest}?` : "Names are in kebab-case."}`,
  );
}
