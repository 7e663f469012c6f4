import { MemError, messageOf } from "./errors.js";

/** A problem with one file that did not stop the rest from loading. */
export interface Diagnostic {
  file: string;
  /** 1-based. */
  line?: number;
  /** Stable across releases, unlike the message. */
  code: string;
  message: string;
}

/**
 * An error about one file, as a diagnostic. An outage is thrown again, so that part of a store never passes for all of
 * it.
 */
export function toDiagnostic(file: string, error: unknown): Diagnostic {
  if (MemError.is(error) && error.code.startsWith("storage_") && error.file === undefined) throw error;
  if (!MemError.is(error)) return { file, code: "unreadable_file", message: messageOf(error) };
  const place = placeOf(file, error.line);
  const message = error.message.startsWith(place) ? error.message.slice(place.length) : error.message;
  return { file, ...(error.line === undefined ? {} : { line: error.line }), code: error.code, message };
}

/** An error about a file's content. `toDiagnostic` turns it back into its parts. */
export function fileError(code: string, file: string, message: string, line?: number, cause?: unknown): MemError {
  return new MemError(code, `${placeOf(file, line)}${message}`, { file, line, cause });
}

function placeOf(file: string, line: number | undefined): string {
  return line === undefined ? `${file}: ` : `${file}:${line}: `;
}
