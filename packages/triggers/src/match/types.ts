import type { Diagnostic } from "@mem/core";
import type { Enforcement, TriggerEvent, TriggerMemory } from "../trigger-memory.js";

/** A Claude Code hook payload. A missing or ill-typed field matches nothing, and never throws. */
export interface HookPayload {
  hook_event_name?: string;
  cwd?: string;
  prompt?: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_response?: unknown;
  exit_code?: number | string;
  last_assistant_message?: string | null;
  // biome-ignore lint/suspicious/noExplicitAny: with `unknown`, the hosts' own payload interfaces could not be passed
  [other: string]: any;
}

/** The patterns that decided a verdict, and the text that they hit, cut to 200 characters. */
export interface Matched {
  /** The entry of `when` that hit, after its key, such as `runs git push -f`. */
  when?: string;
  /** The alternative of the prompt pattern that hit. */
  promptToken?: string;
  promptSubstring?: string;
  pretoolPattern?: string;
  pretoolSubstring?: string;
  contentPattern?: string;
  contentSubstring?: string;
  posttoolContentPattern?: string;
  posttoolContentSubstring?: string;
  posttoolExit?: number;
  stopResponseSubstring?: string;
  negativePattern?: string;
  excludedPattern?: string;
  /** The reason given with `synapsys:override=<name>`, which lifted the block. */
  overrideReason?: string;
  /** Why a block could not be checked to the end. The call is denied, because it might match. */
  unchecked?: string;
}

/** A memory that fires. */
export interface Match {
  name: string;
  event: TriggerEvent;
  /** What applies to this event. It is `advise` on all but PreToolUse. */
  enforce: Enforcement;
  matched: Matched;
  memory: TriggerMemory;
}

/** The first check that a silent memory failed. */
export type Reason =
  | "events-exclude"
  | "disabled"
  | "expired"
  | "other-agent"
  | "no-prompt-match"
  | "no-pretool-match"
  | "no-session-trigger"
  | "no-stop-response-match"
  | "no-content-match"
  | "negative-excludes"
  | "no-exit-match"
  | "exclude-matched"
  | "printed-text"
  | "pattern-timeout";

/** Whether one memory fires, and why. */
export interface Verdict {
  name: string;
  fired: boolean;
  /** Set when it is silent. */
  reason?: Reason;
  /** Set when it fires. */
  enforce?: Enforcement;
  matched: Matched;
  memory: TriggerMemory;
}

/** Options of `createMatcher` and `restoreMatcher`. */
export interface MatcherOptions {
  /** Decides what has expired. Default: the system clock. */
  now?: () => Date;
  /** The project's absolute path, from which the paths in rules are read. Default: each payload's `cwd`. */
  root?: string;
  /** Where an absolute path really is, so that a link cannot hide a file from a rule. Default: links are not followed. */
  resolvePath?: (path: string) => string | undefined;
  /** Told of each pattern that ran out of time, with the code `pattern_timeout`. */
  onDiagnostic?: (diagnostic: Diagnostic) => void;
}

/** Synchronous and stateless. Results are in the order of the memories. */
export interface Matcher {
  /** The memories that fire on this event. */
  match(payload: HookPayload): Match[];
  /** A verdict for every memory. */
  explain(payload: HookPayload): Verdict[];
  /** The Stop memories that wait for this tool call, whether or not they fire on it. `planDelivery` takes them. */
  armed(payload: HookPayload): TriggerMemory[];
}

/** It fires when there is no reason. */
export interface Outcome {
  reason?: Reason;
  matched: Matched;
}
