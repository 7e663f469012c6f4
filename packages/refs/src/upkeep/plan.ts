import type { Diagnostic, FileChange, MemoryType } from "@mem/core";

/** One proposal. `reason` is a phrase for the user, such as "idle for 200 days". */
export type UpkeepAction = { slug: string; reason: string } & (
  | { action: "delete_orphan" }
  | { action: "sync_strength" | "strengthen"; from: number; to: number }
  | { action: "promote" | "demote" | "archive" | "refile"; from: MemoryType; to: MemoryType }
);

/** Two memories for the user to settle. Upkeep never does. */
export interface MemoryPair {
  /** The older one first. */
  slugs: [string, string];
  reason: string;
}

/** What a sleep would do. It is plain data, and making it writes nothing. */
export interface UpkeepPlan {
  actions: UpkeepAction[];
  /** Memories cited more than `promotionToRuleThreshold` times, that have no rule yet. */
  ruleSuggestions: { slug: string; title: string; references: number }[];
  /** Memories that deserve a look but are not moved: idle goals, and those in a read-only scope. */
  flagged: { slug: string; reason: string }[];
  conflicts: MemoryPair[];
  nearDuplicates: MemoryPair[];
  changes: FileChange[];
  /** A memory with a problem in its file or its tracker is left alone. */
  diagnostics: Diagnostic[];
}
