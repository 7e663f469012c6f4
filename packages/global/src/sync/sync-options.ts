import type { Diagnostic, Storage } from "@mem/core";

/** A folder to read from. */
export interface ProjectFolder {
  /** Where it is. Results and diagnostics name files by it; nothing is opened by it. */
  path: string;
  /** Rooted at the folder. */
  storage: Storage;
}

/** Where one project's knowledge is. Sources with the same `mainRoot` are one project. */
export interface ProjectSource {
  /** Identifies the project, as `findProject` gives it. Its last segments become the project's name. */
  mainRoot: string;
  /** The checkout and its worktrees, for memories and the experience log. Default: none. */
  checkouts?: readonly ProjectFolder[];
  /** Claude Code's auto-memory folders, such as `~/.claude/projects/<name>/memory`. Default: none. */
  autoMemory?: readonly ProjectFolder[];
}

/** Options of `sync`. */
export interface SyncOptions {
  /** Every project that the database should hold. Any other is removed from it. */
  projects: readonly ProjectSource[];
  /** The user's state folder, where the digest for the first-prompt hook goes. Default: no digest is written. */
  state?: Storage;
  /** Called before each project is looked at. */
  onProgress?: (progress: { project: string; done: number; total: number }) => void;
}

/** What the database holds after a sync, and what it took to get there. */
export interface SyncResult {
  projects: number;
  learnings: number;
  /** With those of unknown outcome. */
  runs: number;
  /** Counts of notes, memories and logs. Copies in several worktrees count once. */
  sources: { added: number; updated: number; removed: number; unchanged: number };
  /** Repeated by every sync until the file is mended. */
  diagnostics: Diagnostic[];
}
