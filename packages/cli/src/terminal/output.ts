import type { Diagnostic, FileChange } from "@mem/core";
import { render, usesColor, yellow } from "./style.js";

const WIDEST = 110;

export function print(text: string): void {
  write(process.stdout, text);
}

/** Progress, warnings and errors go to standard error, so that standard output holds only the result. */
export function printAside(text: string): void {
  write(process.stderr, text);
}

export function printJson(value: unknown): void {
  // JSON leaves the C1 controls unescaped, and some terminals act on them.
  const json = JSON.stringify(value, null, 2).replace(
    /[\u007f-\u009f]/g,
    (char) => `\\u00${char.charCodeAt(0).toString(16)}`,
  );
  process.stdout.write(`${json}\n`);
}

/** The width to wrap prose at. Piped output is not wrapped. */
export function columns(): number {
  return process.stdout.isTTY ? Math.min(process.stdout.columns || WIDEST, WIDEST) : Number.POSITIVE_INFINITY;
}

export function formatDiagnostic({ file, line, message }: Diagnostic): string {
  return `${yellow("warning")} ${file}${line === undefined ? "" : `:${line}`}: ${message}`;
}

/** A plan's steps without their file contents, for `--json`. */
export function summarizeChanges(changes: readonly FileChange[]): { action: string; path: string; to?: string }[] {
  return changes.map((change) => ({
    action: change.action,
    path: change.path,
    ...(change.action === "move" && { to: change.to }),
  }));
}

/** What `--dry-run` shows. */
export function formatChanges(changes: readonly FileChange[]): string {
  const lines = summarizeChanges(changes).map(
    ({ action, path, to }) => `Would ${action} ${path}${to ? ` to ${to}` : ""}`,
  );
  return lines.join("\n") || "Nothing would change.";
}

function write(stream: NodeJS.WriteStream, text: string): void {
  stream.write(`${render(text, usesColor(stream, process.env))}\n`);
}
