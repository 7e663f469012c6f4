export const MEMENTO_FOLDER = ".claude/memento";
export const EXPERIENCE_PATH = `${MEMENTO_FOLDER}/experience.jsonl`;

export const INTENTS = [
  "bugfix",
  "feature",
  "refactor",
  "review",
  "deploy",
  "plan",
  "research",
  "design",
  "maintenance",
  "orchestrate",
] as const;
/** From small to large. */
export const SCALES = ["single_file", "multi_file", "cross_domain", "system_wide"] as const;
export const STATUSES = ["success", "partial", "failure", "abandoned", "unknown"] as const;
export const CONFIDENCES = ["very_high", "high", "medium", "low"] as const;
export const TRIGGERS = ["user_explicit", "router_suggested", "auto_chained", "inferred"] as const;
export const CAUSE_KINDS = [
  "missing_tool",
  "missing_file",
  "dirty_tree",
  "port_in_use",
  "cross_domain",
  "forbidden_path",
  "forbidden_command",
  "check_failed",
  "missing_change",
] as const;

/** What a task sets out to do. */
export type Intent = (typeof INTENTS)[number];
/** How much of the project a task touches. */
export type Scale = (typeof SCALES)[number];
/** How a run ended. `unknown` stays out of all statistics. */
export type OutcomeStatus = (typeof STATUSES)[number];
/** How sure an inferred outcome is. */
export type OutcomeConfidence = (typeof CONFIDENCES)[number];
/** Why a skill ran. `inferred` marks runs seeded from history, which count for less. */
export type RunTrigger = (typeof TRIGGERS)[number];

/** The kind of a task. Entries written by other tools may hold other words, or `""`, for intent and scale. */
export interface TaskSignature {
  intent: Intent | (string & {});
  scale: Scale | (string & {});
  domain: string;
  keywords: string[];
}

/** What was seen after a run. */
export interface Signals {
  userProceeded?: boolean;
  userPraised?: boolean;
  userCorrected?: boolean;
  qualityGatePassed?: boolean;
  qualityGateFailed?: boolean;
  errorOccurred?: boolean;
  reInvoked?: boolean;
}

/** What a run cost. */
export interface RunMetrics {
  durationSec?: number;
  tokensUsed?: number;
  toolCalls?: number;
}

/** Why a run failed, in a form that a script can check. */
export interface Cause {
  kind: (typeof CAUSE_KINDS)[number];
  /** The tool, path, port or command. `dirty_tree` and `cross_domain` have none. */
  subject?: string;
}

/** The part of a run that a later verdict can correct. */
export interface Verdict {
  status: OutcomeStatus;
  confidence?: OutcomeConfidence;
  signals: Signals;
  feedback?: string;
  metrics: RunMetrics;
  cause?: Cause;
  error?: string;
  /** The files that the run changed, relative to the project. */
  files?: string[];
  /** The shell commands that it ran. */
  commands?: string[];
  /** Whether there were uncommitted changes when it began. */
  dirtyAtStart?: boolean;
}

/** One run of a skill, with any later verdicts folded in. */
export interface Experience extends Verdict {
  id: string;
  /** ISO time with an offset. */
  ts: string;
  skill: string;
  trigger: RunTrigger;
  signature: TaskSignature;
  /** The masked, stemmed words of the task. Entries of the original tool have none. */
  terms: string[];
  context: Record<string, unknown>;
}

export const SIGNAL_FIELDS: Readonly<Record<keyof Signals, string>> = {
  userProceeded: "user_proceeded",
  userCorrected: "user_corrected",
  qualityGatePassed: "quality_gate_passed",
  errorOccurred: "error_occurred",
  reInvoked: "re_invoked",
  userPraised: "user_praised",
  qualityGateFailed: "quality_gate_failed",
};
