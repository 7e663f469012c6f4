import type { Diagnostic, MemoryScope, MemoryType, Question, When } from "@mem/core";
import type { Relation } from "./compare/relate.js";
import type { Evidence } from "./work-file.js";

/** The four ways to settle a conflict. */
export type Resolution = "keep-existing" | "replace" | "merge" | "keep-both";

/** A stored memory, shown beside a candidate. */
export interface NearMemory {
  slug: string;
  path: string;
  title: string;
  description: string;
  relation: Relation;
  reason: string;
  /** How often agents have cited it. Absent if never. */
  references?: number;
  /** For a near-duplicate: what to do about it. */
  suggestion?: "merge" | "update" | "keep-both";
}

/** A stored memory that a candidate contradicts. Only a decision settles it. */
export interface Conflict extends NearMemory {
  options: { id: Resolution; label: string }[];
}

/** A lesson that could become a memory. */
export interface Candidate {
  /** Names it in decisions. It stays the same while the work item does. */
  id: string;
  /** From 1. */
  rank: number;
  type: Exclude<MemoryType, "archived">;
  /** At most 120 characters. */
  title: string;
  description: string;
  tags: string[];
  scope: MemoryScope;
  rationale: string;
  /** The work item's id. */
  source: string;
  /** The best passage first. */
  evidence: Evidence[];
  conflicts: Conflict[];
  /** The paths of the memories on similar topics. */
  relatedMemories: string[];
  /** The nearest stored memories, whatever their relation, so that a reviewer can spot a rewording. */
  nearest: NearMemory[];
  /** Why it is never accepted automatically, such as a source in pasted tool output. */
  caution?: string;
  /** No sentence of the passage stands alone, so the title is only an excerpt. It is never accepted automatically. */
  needsWords?: boolean;
  /** Its moments, as a model or your agent named them. */
  when?: When;
  /** From the SDK: how it would reach an agent if it were saved as it is. */
  arrives?: string;
  /** The other work items that teach it, with the id that it has in each. */
  alsoFrom?: { source: string; id: string }[];
}

/** What became of one work item among several. */
export interface ItemResult
  extends Partial<Pick<Extraction, "question" | "verification" | "changes" | "summaryFolder">> {
  source: string;
  status: Extraction["status"] | "failed";
  /** Why it `failed`, such as `work_incomplete`. */
  error?: { code: string; message: string };
}

/** A stored red flag that the work seems to have fixed. */
export interface ResolvedBug {
  slug: string;
  memoryPath: string;
  title: string;
  confidence: "likely" | "possibly";
  evidence: string;
  recommendation: "forget";
}

/** The result of `extract`. It is plain data, and getting it writes nothing. */
export interface Extraction {
  /** With `needs_user_input`, the lists are empty and `question` says what to ask. */
  status: "ok" | "nothing_found" | "already_captured" | "needs_user_input";
  question?: Question;
  /** The work item's id. */
  source: string;
  /** What the config calls a work item, such as `spec`. */
  unitOfWork: string;
  /** What the item's own files say about its completion. */
  verification: { complete: boolean; signal: string; subtasks?: number };
  /** Changed files since the work began, apart from its own and the memories. Absent without git history. */
  changes?: { count: number; threshold: number };
  /** With several work items, or `finished`: each by itself. One with a `question` or an `error` gave no candidates. */
  items?: ItemResult[];
  /** How many stored memories the candidates were compared with. */
  comparedWith: number;
  candidates: Candidate[];
  /** The candidates beyond the limit, and those that a model or an earlier review passed over. */
  moreCandidates: Candidate[];
  /** Lessons that were dropped because a memory already holds them. */
  duplicates: { id: string; title: string; memoryPath: string }[];
  /** Submitted or model-made candidates that were dropped because their quotes are not in the work item. */
  rejected: { title: string; reason: string }[];
  resolvedBugs: ResolvedBug[];
  /** Where a review writes its dream summary. Absent for an item that was passed as text. */
  summaryFolder?: string;
  diagnostics: Diagnostic[];
}
