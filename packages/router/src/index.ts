export type {
  Cause,
  Experience,
  OutcomeStatus,
  RunMetrics,
  Signals,
  TaskSignature,
} from "@mem/core/internal/experience";
export { createGuards, type Guards, type GuardsOptions, type InstalledGuard } from "./guards/guards.js";
export type { GuardCheck, GuardPlan, GuardTrial } from "./guards/plan-guards.js";
export type { GuardCall, GuardResult } from "./guards/run-guard.js";
export type { GuardStage } from "./guards/stages.js";
export type { Health, SkillHealth, WeekTally } from "./insight/health.js";
export type { FailurePattern } from "./insight/patterns.js";
export type { Profile } from "./insight/profile.js";
export type { Reflection, SkillTestCase } from "./insight/reflect.js";
export type { Tally, Trend } from "./insight/statistics.js";
export type { VerdictInput } from "./log/check-input.js";
export {
  createExperienceLog,
  type ExperienceLog,
  type ExperienceLogOptions,
  type RunInput,
  type RunReference,
} from "./log/experience-log.js";
export { type InferredOutcome, inferOutcome, signalsFromPrompt } from "./log/outcome.js";
export type { OwnLogOptions } from "./log/own-log.js";
export { extractSignature } from "./log/signature.js";
export type { Band, RankedSkill, Route, SimilarTask } from "./route/route.js";
export { createRouter, type RouteOptions, type Router, type RouterOptions } from "./router.js";
export { discoverSkills, type Skill } from "./skills/discover-skills.js";
export type { DiscoverOptions } from "./skills/sources.js";
