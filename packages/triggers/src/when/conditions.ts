import type { Condition } from "@mem/core";
import { type CheckedCondition, parseBoolean } from "@mem/core/internal";
import { TRIGGER_EVENTS, type TriggerEvent, type TriggerMemory } from "../trigger-memory.js";

/** A memory's `when` with every list spelled out. It was checked when its file was read. */
export function conditionsOf({ when = [] }: Pick<TriggerMemory, "when">): CheckedCondition[] {
  const list = (literals: Condition["runs"]): string[] => [literals ?? []].flat().map(String);
  return [when].flat().map(({ runs, edits, asks, fails, always, containing, unless }) => ({
    runs: list(runs),
    edits: list(edits),
    asks: list(asks),
    fails: list(fails),
    always: parseBoolean(always) === true,
    containing: list(containing),
    unless: list(unless),
  }));
}

export function listensTo({ runs, edits, asks, fails, always }: CheckedCondition, event: TriggerEvent): boolean {
  if (event === "PreToolUse") return runs.length + edits.length > 0;
  if (event === "UserPromptSubmit") return asks.length > 0;
  return event === "PostToolUse" ? fails.length > 0 : event === "SessionStart" && always;
}

/** The events of a memory's pattern fields, and those of its `when`. */
export function eventsOf(memory: TriggerMemory): TriggerEvent[] {
  const conditions = conditionsOf(memory);
  const named = TRIGGER_EVENTS.filter((event) => conditions.some((condition) => listensTo(condition, event)));
  return [...new Set([...memory.events, ...named])];
}
