import type { Config, Git, MemoryStore, Storage } from "@mem/core";
import type { SubmittedCandidate } from "./candidates/submitted.js";
import type { Model, ModelLimits } from "./model/model.js";
import type { WorkFile } from "./work-file.js";

/** Options of `extract`. Give `files`, or `storage` with `path` or `finished`. */
export interface ExtractOptions {
  /** The work item as text. You vouch that it is finished, so no question is asked about that. */
  files?: readonly WorkFile[];
  /** The work item in `storage`: its folder, its files or its id. Several items are each verified and credited alone. */
  path?: string | readonly string[];
  /**
   * Take every finished item in `storage` that is not yet extracted. `"unreviewed"` leaves out those whose review
   * left only passages that need words. Default: `false`.
   */
  finished?: boolean | "unreviewed";
  /** Called before each item of several. `index` is from 1. */
  onProgress?(progress: { source: string; index: number; total: number }): void;
  /** Rooted at the project. Its memories are compared with the candidates. */
  storage?: Storage;
  /** Default: `createConfig()`. */
  config?: Config;
  /** The memories to compare with. Default: the `*.memory.md` files in `storage`. */
  store?: Pick<MemoryStore, "list">;
  /** Turns on the change count and lets the diff serve as evidence. */
  git?: Git;
  /** The work item's id. Default: the name of its folder. */
  source?: string;
  /** Go on past every question, or past those with these ids. Default: `false`. */
  proceed?: boolean | readonly string[];
  /** Default: `maxUnrelatedChanges` in the config. */
  maxChanges?: number;
  /** Default: `maxCandidateFacts` in the config. */
  limit?: number;
  /** Your agent's own candidates, best first, used instead of the built-in finder's. */
  candidates?: readonly SubmittedCandidate[];
  /** Words the finder's shortlist, names each lesson's moment and judges its nearest memories. Default: none. */
  model?: Model;
  modelLimits?: ModelLimits;
}
