import type { Diagnostic } from "@mem/core";
import { STOP_WORDS } from "@mem/core/internal/text";
import { NEVER_TRIGGERS } from "../crystallize/derive/common-words.js";
import { isExpired, type TriggerMemory } from "../trigger-memory.js";
import { type Finding, findingsOf } from "./findings.js";
import { findOverlaps, type Overlap, tokensOf } from "./overlaps.js";
import type { Stall } from "./slow-patterns.js";

/** A prompt trigger that will fire on much that it is not about. */
export interface BroadTrigger {
  rule: "too-broad-trigger";
  name: string;
  severity: "medium";
  message: string;
}

/** What `lintTriggers` found. */
export interface TriggerLint {
  /** `false` when there is an error or a high pair. */
  passed: boolean;
  errors: Finding[];
  warnings: Finding[];
  pairs: Overlap[];
  broadTriggers: BroadTrigger[];
}

const WARNING_CODES: readonly string[] = ["unsupported_field", "unknown_field", "duplicate_field"];
const SHORT_TOKEN_BYTES = 4;

/** Checks memories alone and against each other. It takes what `loadTriggers` returns. */
export function lintTriggers(options: {
  memories: readonly TriggerMemory[];
  /** From loading. They are reported as findings. Default: none. */
  diagnostics?: readonly Diagnostic[];
  /** Default: the system clock. */
  now?: () => Date;
}): TriggerLint {
  const { memories, diagnostics = [], now = () => new Date() } = options;
  const names = new Map(memories.map(({ path, name }) => [path, name]));
  const stalls = new Map<string, Stall | undefined>();
  const findings = [
    ...diagnostics.map(({ code, ...place }): Finding => {
      const severity = WARNING_CODES.includes(code) ? "warning" : "error";
      return { rule: code.replaceAll("_", "-"), severity, memory: names.get(place.file), ...place, fixable: false };
    }),
    ...memories.flatMap((memory) => findingsOf(memory, now, stalls)),
    ...duplicateNames(memories),
  ];
  const errors = findings.filter(({ severity }) => severity === "error");
  // A pattern that stalls would do so again on every other memory's text.
  const stalling = new Set(errors.filter(({ rule }) => rule === "slow-pattern").map(({ file }) => file));
  const active = memories.filter((memory) => !memory.disabled && !isExpired(memory, now) && !stalling.has(memory.path));
  const pairs = findOverlaps(active);
  return {
    passed: errors.length === 0 && pairs.every(({ severity }) => severity !== "high"),
    errors,
    warnings: findings.filter(({ severity }) => severity === "warning"),
    pairs,
    broadTriggers: active.flatMap(broadTrigger),
  };
}

function* duplicateNames(memories: readonly TriggerMemory[]): Generator<Finding> {
  const paths = new Map<string, string>();
  for (const { name, path } of memories) {
    const earlier = paths.get(name);
    const message = `${earlier} has the same name, and both fire. Rename or remove one.`;
    if (earlier === undefined) paths.set(name, path);
    else yield { rule: "duplicate-name", severity: "warning", memory: name, file: path, message, fixable: false };
  }
}

function broadTrigger(memory: TriggerMemory): BroadTrigger[] {
  const tokens = memory.triggerPrompt && memory.events.includes("UserPromptSubmit") ? [...tokensOf(memory)] : [];
  if (tokens.length === 0) return [];
  // By bytes, because two Korean or Chinese characters are a whole word.
  const isShort = (token: string): boolean => new TextEncoder().encode(token).length <= SHORT_TOKEN_BYTES;
  const problem = tokens.includes("")
    ? "matches nearly every prompt"
    : tokens.every((token) => STOP_WORDS.has(token) || NEVER_TRIGGERS.has(token))
      ? "has only very common words"
      : tokens.every(isShort) && "has only words of four letters or fewer";
  const message = `trigger_prompt "${memory.triggerPrompt}" ${problem}. Use a more specific phrase.`;
  return problem ? [{ rule: "too-broad-trigger", name: memory.name, severity: "medium", message }] : [];
}
