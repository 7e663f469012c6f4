// Plumbing for the other mem packages, outside the compatibility promise.
export { projectsAround } from "../find-project.js";
export { type UserFolders, userFolders } from "../user-folders.js";
