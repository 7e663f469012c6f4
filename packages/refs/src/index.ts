export type { Referrer, Tracker } from "@mem/core/internal/formats";
export type { RefsOptions } from "./options.js";
export type { Embed } from "./recall/embeddings.js";
export {
  createRecall,
  type Recall,
  type RecallFilter,
  type RecallHit,
  type RecallOptions,
  type RecallResult,
} from "./recall/recall.js";
export { findCitations, formatIndicator } from "./tracking/citations.js";
export { type MergeTrackersOptions, mergeTrackers } from "./tracking/merge-trackers.js";
export {
  createReferenceTracker,
  type RecordResult,
  type ReferenceSource,
  type ReferenceTracker,
} from "./tracking/reference-tracker.js";
export type { Relate } from "./upkeep/find-pairs.js";
export type { Watched } from "./upkeep/idle-days.js";
export type { MemoryPair, UpkeepAction, UpkeepPlan } from "./upkeep/plan.js";
export type { RuleOptions } from "./upkeep/rules.js";
export { createUpkeep, type Upkeep, type UpkeepOptions } from "./upkeep/upkeep.js";
