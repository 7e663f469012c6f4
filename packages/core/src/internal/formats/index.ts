// File formats for the other mem packages, outside the compatibility promise. This loads the YAML and JSON parsers.
export { assertMemoriesEnabled, loadLibraryConfig, loadSalvagedConfig } from "../../config/load-config.js";
export { parseJson } from "../../files/json.js";
export { keepParsedIn, parseCachedFor, stampOfParsed } from "../../files/parse-cache.js";
export { cleanPatch } from "../../memory/check-input.js";
export { memoryNotFound, openMemoryFiles } from "../../memory/memory-files.js";
export { settleTracker, withMarks } from "../../memory/merged-tracker.js";
export * from "../../memory/tracker.js";
export * from "../../skills/skill-file.js";
export { ownPaths } from "../../storage/own-paths.js";
export * from "../../yaml/fields.js";
export * from "../../yaml/front-matter.js";
export * from "../../yaml/parse.js";
export * from "../../yaml/write.js";
