import { type Diagnostic, type Memory, parseMemory } from "@mem/core";
import { baseName, checkSize, compareText, maskSecrets, readText } from "@mem/core/internal";
import { parseAutoMemoryNote } from "@mem/core/internal/auto-memory";
import type { Cell } from "../database/session.js";
import { firstLine, indexSections } from "./index-sections.js";
import { readFile } from "./read-file.js";
import { placeOf, type Source, type SourceFile } from "./source.js";

type Content = Pick<Memory, "title" | "description" | "body"> & { type?: string; tags?: string[]; scope?: string };

export const readNotes: Source["read"] = async (files, diagnostics) => {
  const rows: Cell[][] = [];
  for (const file of files) {
    const notes = await readFile(file, diagnostics, async (): Promise<Content[]> => {
      const text = await textOf(file);
      if (!text?.trim()) return [];
      const { name, type, description, body } = parseAutoMemoryNote(text, file.path);
      // Masked before any cut, because part of a secret is no longer recognised as one.
      const masked = maskSecrets(body);
      if (baseName(file.path).toLowerCase() === "memory.md") return indexSections(masked);
      const isFirstLine = body.replace(/^#+ /, "").startsWith(description);
      return [{ title: name, type, description: isFirstLine ? firstLine(masked) : description, body: masked }];
    });
    for (const note of notes ?? []) rows.push(rowOf("auto-memory", note, file));
  }
  return rows;
};

/** Of the copies in several worktrees, the one edited last counts: by its `modified` day, then by its file's time. */
export async function readMemoryCopies(
  agentMemoriesDir: string,
  files: readonly SourceFile[],
  diagnostics: Diagnostic[],
): Promise<Cell[][]> {
  const copies: { memory: Memory; file: SourceFile }[] = [];
  for (const file of files) {
    if (copies.some((copy) => copy.file.folder === file.folder)) continue;
    const memory = await readFile(file, diagnostics, async (found) => {
      const text = await textOf(file);
      const parsed = text === undefined ? undefined : parseMemory(text, { path: file.path, agentMemoriesDir });
      found.push(...(parsed?.diagnostics ?? []));
      return parsed?.memory;
    });
    if (memory) copies.push({ memory, file });
  }
  const dayOf = ({ modified, created }: Memory): string => modified ?? created ?? "";
  const [latest] = copies.sort(
    (a, b) => compareText(dayOf(b.memory), dayOf(a.memory)) || +b.file.modifiedAt - +a.file.modifiedAt,
  );
  return latest ? [rowOf("memory", latest.memory, latest.file)] : [];
}

function textOf({ folder, path, size }: SourceFile): Promise<string | undefined> {
  checkSize(size, path);
  return readText(folder.storage, path);
}

function rowOf(origin: string, content: Content, file: SourceFile): Cell[] {
  const { type = "note", title, description, body, tags = [], scope = "base" } = content;
  const prose = [type, title, description, body].map(maskSecrets);
  return [origin, ...prose, tags.map(maskSecrets), scope, placeOf(file), file.modifiedAt];
}
