import type { Diagnostic } from "@mem/core";
import { maskSecrets, toDiagnostic } from "@mem/core/internal";
import { placeOf, type SourceFile } from "./source.js";

/** Reads one file. Its faults become diagnostics under its full path, masked because they may quote it. */
export async function readFile<Content>(
  file: SourceFile,
  diagnostics: Diagnostic[],
  read: (found: Diagnostic[]) => Promise<Content | undefined>,
): Promise<Content | undefined> {
  const found: Diagnostic[] = [];
  const content = await read(found).catch((error) => void found.push(toDiagnostic(file.path, error)));
  for (const diagnostic of found)
    diagnostics.push({ ...diagnostic, file: placeOf(file), message: maskSecrets(diagnostic.message) });
  return content;
}
