// What every storage adapter needs for its paths and errors. It loads no third-party library and no Node built-in.
export { MemError } from "../errors.js";
export {
  appendedBytes,
  checkedOffset,
  destinationExistsError,
  missingSourceError,
  normalizeMove,
  pathConflictError,
} from "../storage/contract-checks.js";
export { compareText, folderOf, isInside, normalizeFolder, normalizePath, parentsOf } from "../storage/paths.js";
