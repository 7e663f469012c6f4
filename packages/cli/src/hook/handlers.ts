// The entry of dist/hook-handlers.cjs: what an ordinary tool event never loads.
export { createRun } from "@mem/fs-store";
export * as handlers from "@mem/hooks/internal/handlers";
export { openTranscript } from "./open-transcript.js";
