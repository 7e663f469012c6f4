/** How one file differs from the start of the work. Binary and very large files have no lines. */
export interface FileDiff {
  /** Relative to the project's root. */
  path: string;
  /** The former path of a renamed file. */
  oldPath?: string;
  status: "added" | "modified" | "deleted" | "renamed";
  added: string[];
  removed: string[];
}
