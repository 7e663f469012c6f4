export { type Lesson, type Relation, relate } from "./compare/relate.js";
export { extract } from "./extract.js";
export type { Evidence, WorkFile } from "./work-file.js";
