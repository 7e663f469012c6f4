export { type Delivery, type DeliveryOptions, type Ledger, planDelivery } from "./delivery/plan-delivery.js";
export type { DeliveryForm } from "./delivery/render.js";
export type { ParsedTrigger } from "./files/build-memory.js";
export { parseTriggerMemory } from "./files/parse-trigger-memory.js";
export { toTriggerMemory } from "./files/to-trigger-memory.js";
export { createMatcher, serializeMatcher } from "./match/create-matcher.js";
export { restoreMatcher } from "./match/packed.js";
export type { HookPayload, Match, Matched, Matcher, MatcherOptions, Reason, Verdict } from "./match/types.js";
export {
  type LoadedTriggers,
  type LoadTriggersOptions,
  loadTriggers,
  type TriggerStore,
} from "./stores/load-triggers.js";
export {
  createTriggerMemory,
  type Enforcement,
  type StoreKind,
  type TriggerEvent,
  type TriggerMemory,
} from "./trigger-memory.js";
