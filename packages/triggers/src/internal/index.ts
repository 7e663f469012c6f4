// Plumbing for the other mem packages, outside the compatibility promise.
export { parseExample, testExamples } from "../checks/examples.js";
export { formatTriggerMemory } from "../files/format-trigger-memory.js";
export { type ByteSource, restoreMatcherFrom } from "../match/packed.js";
export { patternProblem, splitSpec } from "../patterns/syntax.js";
export { findTriggerStores, readTriggerStores } from "../stores/load-triggers.js";
export * from "../stores/locations.js";
export { planTriggerStore } from "../stores/plan-store.js";
export { canBlock, isExpired, STORE_KINDS, TRIGGER_EVENTS } from "../trigger-memory.js";
