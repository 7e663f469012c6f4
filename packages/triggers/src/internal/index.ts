// Plumbing for the other mem packages, outside the compatibility promise.
export { parseShell } from "@mem/core/internal/shell";
export { parseExample, testExamples } from "../checks/examples.js";
export { isBriefed, planBriefing } from "../delivery/briefing.js";
export { ledgerKey } from "../delivery/plan-delivery.js";
export { defuse, shortLine, titleOf } from "../delivery/render.js";
export { formatTriggerMemory } from "../files/format-trigger-memory.js";
export { describeMatched } from "../match/describe-matched.js";
export { type RestoredMatcher, restoreMatcherFrom } from "../match/packed.js";
export { type MatcherEntry, updateMatcher } from "../match/update-matcher.js";
export { splitSpec } from "../patterns/syntax.js";
export { findTriggerStores } from "../stores/find-stores.js";
export { readTriggerStores } from "../stores/load-triggers.js";
export * from "../stores/locations.js";
export { planTriggerStore } from "../stores/plan-store.js";
export { canBlock, isExpired, STORE_KINDS, TRIGGER_EVENTS } from "../trigger-memory.js";
export { eventsOf } from "../when/conditions.js";
