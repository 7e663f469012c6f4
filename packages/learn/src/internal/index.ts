// The learner's single steps, for hooks that see one event in each process. Outside the compatibility promise.
export { correctionKey } from "../history/correction-lessons.js";
export { addToHistory, episodeName, type SeenCorrection } from "../history/history.js";
export type { WatchedLesson } from "../history/lesson.js";
export { errorKey } from "../history/mistake-lessons.js";
export { lessonsOf } from "../learner.js";
export {
  type CallState,
  type Episode,
  followCall,
  mayAffectLearning,
  noteEdit,
  type Watch,
} from "../mistakes/follow-calls.js";
export { riskOf } from "../mistakes/risk.js";
export { isEdit, shellCallOf } from "../mistakes/tools.js";
