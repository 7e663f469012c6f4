import type { Diagnostic } from "@mem/core";
import { baseName, maskSecrets, oneLine } from "@mem/core/internal";
import { type AutoMemoryFolder, type AutoMemoryNote, readAutoMemoryNotes } from "@mem/core/internal/auto-memory";
import { AUTO_MEMORY_SOURCE } from "./machine.js";

/** A note under the name that its memory gets, with secrets masked. */
export interface Note extends AutoMemoryNote {
  source: string;
}

const LONGEST_NAME = 80;

export async function readNotes(
  folder: AutoMemoryFolder & { dir: string },
): Promise<{ notes: Note[]; diagnostics: Diagnostic[] }> {
  const { notes, diagnostics } = await readAutoMemoryNotes(folder);
  const inFolder = (file: string): string =>
    `${folder.dir}/${folder.path === "" ? file : file.slice(folder.path.length + 1)}`;
  return {
    notes: notes.map((note) => ({
      ...note,
      name: memoryName(note),
      description: oneLine(maskSecrets(note.description)),
      body: maskSecrets(note.body),
      source: `${AUTO_MEMORY_SOURCE}${note.project}/${note.file}`,
    })),
    diagnostics: diagnostics.map((diagnostic) => ({ ...diagnostic, file: inFolder(diagnostic.file) })),
  };
}

/** Of notes with one name, the most recently changed wins. */
export function newestByName(notes: readonly Note[]): { newest: Note[]; superseded: Note[] } {
  const winners = new Map<string, Note>();
  for (const note of notes) {
    const rival = winners.get(note.name);
    if (!rival || note.modifiedAt > rival.modifiedAt) winners.set(note.name, note);
  }
  return { newest: [...winners.values()], superseded: notes.filter((note) => winners.get(note.name) !== note) };
}

/** Kebab-case, from the note's name or else its file's. Names in other scripts get a suffix that keeps them apart. */
function memoryName({ name, file }: AutoMemoryNote): string {
  const spellings = [maskSecrets(name), baseName(file).slice(0, -".md".length)].map((text) =>
    text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f'’]/g, "")
      .toLowerCase(),
  );
  const kebab = (text: string): string => (text.slice(0, LONGEST_NAME).match(/[a-z0-9]+/g) ?? []).join("-");
  const latin = spellings.find((text) => !/(?![a-z])\p{L}/u.test(text) && kebab(text) !== "");
  if (latin !== undefined) return /^(?:index|readme)$/.test(kebab(latin)) ? `${kebab(latin)}-note` : kebab(latin);
  const code = [...name].reduce((sum, char) => (Math.imul(sum, 31) + (char.codePointAt(0) ?? 0)) >>> 0, 0);
  return `${kebab(spellings[0] ?? "") || "note"}-${code.toString(36)}`;
}
