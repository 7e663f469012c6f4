import type { Diagnostic, Memory } from "@mem/core";
import { isMemoryPath, shortHash } from "@mem/core/internal";
import { stampOfParsed } from "@mem/core/internal/formats";
import { canBlock, eventsOf, type MatcherEntry, type RestoredMatcher } from "@mem/triggers/internal";
import { ruleOf } from "@mem/triggers/internal/joined";
import type { StoredRule } from "../loop/stored-rule.js";
import { forDelivery, toStoredRule } from "./open-memories.js";

/**
 * Compiles the memories that `earlier` does not hold as they now are. `rules` holds only those, and always the few
 * that have something to report, so that whoever looks for such rules can look there.
 */
export function compileRules(
  memories: readonly Memory[],
  diagnostics: Diagnostic[],
  earlier: RestoredMatcher | undefined,
): { entries: MatcherEntry[]; rules: StoredRule[] } {
  const places = new Map<number | undefined, number>();
  // A filter that was sized for far fewer rules would let too much through.
  if (earlier && memories.length < 2 * earlier.count)
    for (let place = 0; place < earlier.count; place++) places.set(earlier.digestAt(place), place);
  const rules: StoredRule[] = [];
  const entries = memories.map((memory): MatcherEntry => {
    const digest = digestOf(memory);
    const place = places.get(digest);
    if (place !== undefined) return place;
    const problems = diagnostics.length;
    const rule = toStoredRule(memory, diagnostics);
    rules.push(rule);
    const isPlain = diagnostics.length === problems && !awaitsTools(rule) && whyNoBlock(rule) === undefined;
    return { rule: forDelivery(rule), digest: isPlain ? digest : undefined };
  });
  return { entries, rules };
}

export function awaitsTools({ events, triggerPretool }: StoredRule): boolean {
  return events.includes("Stop") && triggerPretool.length > 0;
}

/** Why a rule that asks to block never will. */
export function whyNoBlock(rule: StoredRule): string | undefined {
  if (rule.enforce !== "block" || rule.disabled) return undefined;
  if (!canBlock(rule)) return "its block depends on a field that mem does not act on, so it only advises.";
  return eventsOf(rule).includes("PreToolUse") ? undefined : "it is to block, but has no trigger on a tool call.";
}

/** Identifies one version of a rule. It includes the slug, which for a trigger file depends on the other files. */
function digestOf(memory: Memory): number | undefined {
  const stamp = stampOfParsed(isMemoryPath(memory.path) ? memory : ruleOf(memory).memory);
  return stamp === undefined
    ? undefined
    : Number.parseInt(shortHash(`${memory.path} ${memory.slug} ${stamp}`).slice(3), 16);
}
