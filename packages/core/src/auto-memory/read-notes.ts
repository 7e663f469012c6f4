import { type Diagnostic, toDiagnostic } from "../diagnostic.js";
import { checkSize, decodeText } from "../files/encoding.js";
import { readText } from "../files/text-files.js";
import { joinPath } from "../storage/paths.js";
import { type AutoMemoryFolder, INDEX_FILE, listNoteFiles } from "./folders.js";
import { type NoteContent, parseAutoMemoryIndex, parseAutoMemoryNote } from "./parse-note.js";

/** A note, and where it was found. */
export interface AutoMemoryNote extends NoteContent {
  project: string;
  /** Relative to the auto-memory folder. */
  file: string;
  /** `sha256:<hex>` of the file's bytes. */
  hash: string;
  modifiedAt: Date;
  /** Whether `MEMORY.md` lists it. Every note counts as listed where the index is missing or lists none. */
  indexed: boolean;
}

/** Reads a folder's notes, in path order. A bad file costs one diagnostic. */
export async function readAutoMemoryNotes(
  folder: AutoMemoryFolder,
): Promise<{ notes: AutoMemoryNote[]; diagnostics: Diagnostic[] }> {
  const { storage, project } = folder;
  const diagnostics: Diagnostic[] = [];
  const indexPath = joinPath(folder.path, INDEX_FILE);
  const index = await readText(storage, indexPath).catch(
    (error) => void diagnostics.push(toDiagnostic(indexPath, error)),
  );
  const listed = new Set(parseAutoMemoryIndex(index ?? ""));
  const notes: AutoMemoryNote[] = [];
  for (const { path, size, modifiedAt } of await listNoteFiles(folder)) {
    try {
      checkSize(size, path);
      const bytes = await storage.read(path);
      if (!bytes) continue;
      const content = parseAutoMemoryNote(decodeText(bytes, path).text, path);
      const file = folder.path === "" ? path : path.slice(folder.path.length + 1);
      const indexed =
        listed.size === 0 || listed.has(file.toLowerCase()) || listed.has(`${content.name.toLowerCase()}.md`);
      notes.push({ ...content, project, file, hash: await hashSource(bytes), modifiedAt, indexed });
    } catch (error) {
      diagnostics.push(toDiagnostic(path, error));
    }
  }
  return { notes, diagnostics };
}

/** The `source_hash` of a file's raw bytes. */
export async function hashSource(bytes: Uint8Array): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes.slice()));
  return `sha256:${Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}
