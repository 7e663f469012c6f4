import { FIELDS } from "../files/field-table.js";
import { impliedEvents } from "../files/to-trigger-memory.js";
import type { Value } from "../files/values.js";
import { splitSpec } from "../patterns/syntax.js";
import { isExpired, type TriggerEvent, type TriggerMemory } from "../trigger-memory.js";
import { testExamples } from "./examples.js";
import { migrationsOf } from "./migrations.js";
import { findStall, SHORT_TEXT, type Stall } from "./slow-patterns.js";

/** A fault in one file. */
export interface Finding {
  /** Stable across releases, unlike the message. */
  rule: string;
  severity: "error" | "warning";
  /** The memory's name, if the file could be read. */
  memory?: string;
  file: string;
  line?: number;
  message: string;
  /** Whether `planTriggerFixes` mends it. */
  fixable: boolean;
}

type Fault = [severity: Finding["severity"], rule: string, message: string, fixable?: boolean];

/** What is wrong with one memory. `stalls` remembers the patterns that were already tried. */
export function findingsOf(memory: TriggerMemory, now: () => Date, stalls: Map<string, Stall | undefined>): Finding[] {
  const faults: Fault[] = [
    ...migrationsOf(memory).map(({ rule, message, safe }): Fault => ["warning", rule, message, safe]),
    ...idleFields(memory),
    ...slowPatterns(memory, stalls),
  ];
  if (isExpired(memory, now))
    faults.push(["warning", "expired", `It expired on ${memory.expires}. Delete or renew it.`]);
  for (const { passed, example, expected, reason } of testExamples([memory])) {
    const wrong = expected === "fire" ? `must fire, but is silent (${reason})` : "must be silent, but fires";
    if (!passed) faults.push(["error", "example-failed", `The example ${JSON.stringify(example)} ${wrong}.`]);
  }
  return faults.map(([severity, rule, message, fixable = false]) => {
    return { rule, severity, memory: memory.name, file: memory.path, message, fixable };
  });
}

/** Events that nothing can trigger, and fields that no event reads. */
function* idleFields(memory: TriggerMemory): Generator<Fault> {
  const { events, triggerPretool, triggerPosttoolContent, triggerPosttoolExit } = memory;
  const hasSpecs = triggerPretool.length > 0;
  if (events.length === 0 && !memory.when && impliedEvents(memory).length === 0) {
    yield ["warning", "no-events", "It has no events or triggers, so it never fires. Add both."];
  }
  const needs: [TriggerEvent, string, unknown][] = [
    ["SessionStart", "trigger_session: true", memory.triggerSession],
    ["UserPromptSubmit", "trigger_prompt", memory.triggerPrompt],
    ["PreToolUse", "trigger_pretool", hasSpecs],
  ];
  for (const [event, field, isSet] of needs) {
    if (!events.includes(event) || isSet) continue;
    yield ["warning", "event-without-trigger", `It never fires on ${event}. Add ${field}, or drop the event.`];
  }
  if (events.includes("PostToolUse") && !hasSpecs && triggerPosttoolContent.length === 0 && !triggerPosttoolExit) {
    yield [
      "warning",
      "untargeted-posttool",
      "It fires after every tool call. Add trigger_pretool or an output trigger.",
    ];
  }

  // Crystallize writes both of these whatever the events, so that changing the events is a one-line edit.
  const isByHand = memory.sourceHash === undefined;
  const readers: [string, unknown, ...TriggerEvent[]][] = [
    ["trigger_session", memory.triggerSession, "SessionStart"],
    ["trigger_prompt", isByHand && memory.triggerPrompt, "UserPromptSubmit"],
    ["trigger_pretool", isByHand && hasSpecs, "PreToolUse", "PostToolUse", "Stop"],
    ["trigger_pretool_content", memory.triggerPretoolContent.length, "PreToolUse"],
    ["trigger_posttool_content", triggerPosttoolContent.length, "PostToolUse"],
    ["trigger_posttool_exit", triggerPosttoolExit, "PostToolUse"],
    ["trigger_stop_response", memory.triggerStopResponse, "Stop"],
    ["enforce", memory.enforce !== "advise" && !memory.when, "PreToolUse"],
  ];
  for (const [field, isSet, ...readOn] of events.length > 0 ? readers : []) {
    if (!isSet || readOn.some((event) => events.includes(event))) continue;
    yield ["warning", "field-without-event", `${field} has no effect. Add ${readOn[0]} to events, or drop the field.`];
  }

  for (const [field, positive, negative] of [
    ["trigger_pretool_content", memory.triggerPretoolContent, memory.triggerPretoolContentNot],
    ["trigger_posttool_content", triggerPosttoolContent, memory.triggerPosttoolContentNot],
  ] as const) {
    if (negative.length === 0 || positive.length > 0) continue;
    yield ["warning", "negative-without-positive", `${field}_not is ignored without ${field}.`];
  }
  for (const spec of [...triggerPretool, ...memory.excludePretool]) {
    if (/^(?:\*|[\w.|()-]+)$/.test(splitSpec(spec).tool)) continue;
    yield ["warning", "tool-name", `"${spec}" names no tool. Write Tool:pattern, and a comma in a pattern as \\,.`];
  }
}

function* slowPatterns(memory: TriggerMemory, stalls: Map<string, Stall | undefined>): Generator<Fault> {
  for (const { key, property, kind } of FIELDS) {
    if (kind !== "pattern" && kind !== "patterns" && kind !== "specs") continue;
    for (const item of [(memory[property] as Value | undefined) ?? []].flat()) {
      const pattern = kind === "specs" ? splitSpec(item).pattern : item;
      if (!stalls.has(pattern)) stalls.set(pattern, findStall(pattern));
      const stall = stalls.get(pattern);
      if (!stall) continue;
      const text = `${stall.length} characters of repeated ${JSON.stringify(stall.repeated)}`;
      const message = `${key} "${item}" is cut short on ${text}, and then does not match. Avoid a repeat inside a repeat, and bound gaps, as in .{0,80}.`;
      yield [stall.length === SHORT_TEXT ? "error" : "warning", "slow-pattern", message];
    }
  }
}
