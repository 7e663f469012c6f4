export type { Referrer, Tracker } from "@mem/core/internal/formats";
export type { RefsOptions } from "./options.js";
export { findCitations, formatIndicator } from "./tracking/citations.js";
export { type MergeTrackersOptions, mergeTrackers } from "./tracking/merge-trackers.js";
export {
  createReferenceTracker,
  type RecordResult,
  type ReferenceSource,
  type ReferenceTracker,
} from "./tracking/reference-tracker.js";
