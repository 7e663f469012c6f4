import type { MemoryType } from "@mem/core";

/** The parts of a memory or a candidate that are compared. */
export interface Lesson {
  type: MemoryType;
  title: string;
  /** Default: the title. */
  description?: string;
  /** Default: none. */
  tags?: readonly string[];
}

/** How a candidate stands to a stored memory. */
export type Relation = "duplicate" | "near-duplicate" | "conflict" | "related" | "novel";
