// The experience log's format, for the other mem packages, outside the compatibility promise. It loads no parser.
export * from "../../experience/experience.js";
export { formatRun, formatVerdict } from "../../experience/format-line.js";
export type { OwnLines } from "../../experience/own-text.js";
export { parseLine } from "../../experience/parse-line.js";
export * from "../../experience/parse-log.js";
export { type Reaction, readReaction } from "../../experience/reaction.js";
