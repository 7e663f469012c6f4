import type { MemoryType } from "@mem/core";

/** The parts of a memory or a candidate that are compared. */
export interface Lesson {
  type: MemoryType;
  title: string;
  description: string;
  tags: readonly string[];
}

/** How a candidate stands to a stored memory. */
export type Relation = "duplicate" | "near-duplicate" | "conflict" | "related" | "novel";

/** Compares two lessons, and says why in a sentence. */
export function relate(_existing: Lesson, _candidate: Lesson): { relation: Relation; reason: string } {
  return { relation: "novel", reason: "" };
}
