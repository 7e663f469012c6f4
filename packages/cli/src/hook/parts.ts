// The entry of dist/hook-parts.cjs: what an ordinary tool event never loads.
export { createRun } from "@mem/fs-store";
export * as parts from "@mem/hooks/internal/parts";
export { openTranscript } from "./open-transcript.js";
