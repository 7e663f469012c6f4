import { createReadStream, type Dirent, type Stats } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Diagnostic } from "@mem/core";
import { toDiagnostic } from "@mem/core/internal";
import { readTranscriptHeader, type TranscriptHeader } from "@mem/hooks/internal";

export interface TranscriptFile extends TranscriptHeader {
  path: string;
  stats: Stats;
}

/** The first prompt may hold images, so the header can end megabytes into the file. */
const HEADER_BYTES = { highWaterMark: 32 * 1024, end: 64 * 1024 * 1024 };

export function isMissing(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === "ENOENT" || code === "ENOTDIR";
}

/** Empty for a folder that is not there, as when a host is not installed. */
export async function listFolder(folder: string, diagnostics: Diagnostic[]): Promise<Dirent[]> {
  try {
    return await readdir(folder, { withFileTypes: true });
  } catch (error) {
    if (!isMissing(error)) diagnostics.push(toDiagnostic(folder, error));
    return [];
  }
}

/** The `.jsonl` files at any depth. Links to folders are not followed, since they can form a loop. */
export async function listTranscripts(folder: string, diagnostics: Diagnostic[]): Promise<string[]> {
  const paths: string[][] = [];
  for (const entry of await listFolder(folder, diagnostics)) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) paths.push(entry.name.endsWith(".jsonl") ? [path] : []);
    else if (entry.name !== "node_modules" && entry.name !== ".git")
      paths.push(await listTranscripts(path, diagnostics));
  }
  return paths.flat();
}

/** `undefined` for a file that holds no conversation, or that cannot be read and so costs a diagnostic. */
export async function openTranscript(path: string, diagnostics: Diagnostic[]): Promise<TranscriptFile | undefined> {
  try {
    const stats = await stat(path);
    const header = stats.isFile() ? await readTranscriptHeader(createReadStream(path, HEADER_BYTES)) : undefined;
    return header && { ...header, path, stats };
  } catch (error) {
    diagnostics.push(toDiagnostic(path, error));
    return undefined;
  }
}
