// The experience log's format, for the other mem packages, outside the compatibility promise. No third-party library.
export * from "../../experience/experience.js";
export { formatRun, formatVerdict, signatureFields } from "../../experience/format-line.js";
export * from "../../experience/parse-log.js";
