import type { Diagnostic, StorageEntry } from "@mem/core";
import type { Cell } from "../database/session.js";
import type { ProjectFolder } from "./sync-options.js";

export interface SourceFile extends StorageEntry {
  folder: ProjectFolder;
}

/** What is read and replaced as a whole: a note, or the copies of a memory or of the log in a project's worktrees. */
export interface Source {
  /** `<kind>:<name>`, unique in its project. */
  key: string;
  table: "learnings" | "experience";
  files: SourceFile[];
  /** The table's cells after `source`, masked. A bad file adds a diagnostic instead. */
  read(files: readonly SourceFile[], diagnostics: Diagnostic[]): Promise<Iterable<Cell[]>>;
}

/** The full path of a file in a folder. */
export function placeOf({ folder, path }: { folder: ProjectFolder; path: string }): string {
  const separator = folder.path.includes("\\") && !folder.path.includes("/") ? "\\" : "/";
  return [folder.path, ...path.split("/")].join(separator);
}
