import type { MemoryScope, MemoryType } from "@mem/core";
import type { Evidence, WorkFile } from "../work-file.js";

export interface InsightSources {
  /** With `\n` line ends and secrets masked, and without earlier dream summaries. */
  files: readonly WorkFile[];
  /** The work's commit messages, and the comments that it added to the code. */
  remarks?: readonly WorkFile[];
}

/** A lesson found in a work item, before it is compared with the stored memories. */
export interface Insight {
  type: Exclude<MemoryType, "archived">;
  title: string;
  description: string;
  tags: string[];
  scope: MemoryScope;
  rationale: string;
  /** The best passage first. */
  evidence: Evidence[];
  /** How strong the evidence is. It decides which insights make the list; the next three help to order them. */
  strength: number;
  /** Whether it rests on a measurement. */
  measured: boolean;
  /** The number of files that state it. */
  recurrence: number;
  /** From 0, a vague observation, to 1, specific guidance. */
  actionability: number;
  /** Why a person must read it before it is saved, such as text that came from pasted tool output. */
  caution?: string;
  /** No sentence of the passage can stand as its title, so the title is only an excerpt. */
  needsWords?: boolean;
}
