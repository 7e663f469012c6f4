export { type Reaction, readReaction } from "@mem/core/internal/experience";
export type { Conversation, Evidence, Step } from "./conversation.js";
export { type Correction, readCorrection } from "./corrections/read-correction.js";
export type { History } from "./history/history.js";
export type { Lesson } from "./history/lesson.js";
export { createLearner, type Learner, type LearnerOptions } from "./learner.js";
