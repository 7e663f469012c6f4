export { RESOLUTIONS } from "../candidates/near-memories.js";
export { createLessonIndex } from "../compare/lesson-index.js";
export { loadFinder } from "../insights/load-finder.js";
export type { Weights } from "../insights/weigh/features.js";
export { callModel, jsonIn } from "../model/ask.js";
export { formatCandidate, formatConflict, formatNear, formatPreamble } from "../report.js";
export { findFinishedWork } from "../work-item/find-finished.js";
export { describeWorkItems } from "../work-item/read-item.js";
