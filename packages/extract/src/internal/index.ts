export { createLessonIndex, type LessonIndex, type Neighbour } from "../compare/lesson-index.js";
