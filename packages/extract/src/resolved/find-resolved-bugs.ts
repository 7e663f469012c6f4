import type { Git, Memory } from "@mem/core";
import type { FileDiff } from "../changes/file-diff.js";
import type { WorkFile } from "../work-file.js";

export interface ResolutionSources {
  redflags: readonly Memory[];
  /** The work item, with secrets masked. */
  files: readonly WorkFile[];
  /** Without the work item's own files and the memory store's. */
  diff: readonly FileDiff[];
  git?: Git;
}

export interface Resolution {
  memory: Memory;
  confidence: "likely" | "possibly";
  evidence: string;
}

export async function findResolvedBugs(_sources: ResolutionSources): Promise<Resolution[]> {
  return [];
}
