export { type ExampleResult, parseExample, testExamples } from "./examples.js";
export type { Finding } from "./findings.js";
export { type BroadTrigger, lintTriggers, type TriggerLint } from "./lint-triggers.js";
export type { Overlap } from "./overlaps.js";
export { planTriggerFixes } from "./plan-fixes.js";
export { type Replay, type ReplayOptions, replay } from "./replay.js";
