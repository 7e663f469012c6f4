export { findProject, type ProjectLocation } from "./find-project.js";
export { createFsStorage, type FsStorageOptions } from "./fs-storage.js";
export { createGit } from "./git.js";
export { createRun } from "./run.js";
