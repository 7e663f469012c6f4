// Plumbing for the other mem packages, outside the compatibility promise.
export { type UserFolders, userFolders } from "../user-folders.js";
