import { noEffort } from "../patterns/search.js";
import { awaitsTool, isExpired, isForAgent, type TriggerMemory } from "../trigger-memory.js";
import { type FilterTable, openFilter } from "./filter.js";
import { enforcementOf, judge, judgeCall } from "./judge.js";
import { type EventText, readEvent } from "./read-event.js";
import { Rule, type Trial } from "./rule.js";
import type { Match, Matcher, MatcherOptions, Verdict } from "./types.js";

/** A matcher over memories that are fetched, and whose regexes are built, only once the filter lets them through. */
export function openMatcher(
  table: FilterTable,
  count: number,
  memoryAt: (id: number) => TriggerMemory,
  options: MatcherOptions,
): Matcher {
  const { now = () => new Date(), onDiagnostic } = options;
  const candidatesOf = openFilter(table);
  const rules = new Map<number, Rule>();

  function ruleAt(id: number): Rule {
    let rule = rules.get(id);
    if (!rule) {
      rule = new Rule(memoryAt(id));
      rules.set(id, rule);
    }
    return rule;
  }

  function begin(eventText: EventText, explains = false): Trial {
    return { eventText, now, explains, slow: [], ...noEffort() };
  }

  function report({ slow }: Trial): void {
    for (const { memory, pattern, isAnswered } of slow) {
      const effect = isAnswered ? "so it was searched again in a slower, surer way" : "so its answer is unknown";
      const message = `the pattern "${pattern.slice(0, 200)}" ran out of time, ${effect}. \`mem triggers lint\` finds slow patterns.`;
      onDiagnostic?.({ file: memory.path, code: "pattern_timeout", message });
    }
  }

  return {
    match(payload) {
      const eventText = readEvent(payload, options);
      const matches: Match[] = [];
      if (!eventText) return matches;
      const trial = begin(eventText);
      for (const id of candidatesOf(eventText)) {
        const rule = ruleAt(id);
        const { reason, matched } = judge(rule, trial);
        if (reason) continue;
        const { memory } = rule;
        const enforce = enforcementOf(rule, trial, matched);
        matches.push({ name: memory.name, event: eventText.event, enforce, matched, memory });
      }
      report(trial);
      return matches;
    },

    explain(payload) {
      const eventText = readEvent(payload, options);
      const trial = eventText && begin(eventText, true);
      const verdicts = Array.from({ length: count }, (_, id): Verdict => {
        const rule = ruleAt(id);
        const { memory } = rule;
        const { name } = memory;
        if (!trial) return { name, fired: false, reason: "events-exclude", matched: {}, memory };
        const slowBefore = trial.slow.length;
        const { reason, matched } = judge(rule, trial);
        if (!reason) return { name, fired: true, enforce: enforcementOf(rule, trial, matched), matched, memory };
        const timedOut = trial.slow.length > slowBefore && reason.startsWith("no-");
        return { name, fired: false, reason: timedOut ? "pattern-timeout" : reason, matched, memory };
      });
      if (trial) report(trial);
      return verdicts;
    },

    armed(payload) {
      const eventText = readEvent(payload, options);
      if (eventText?.event !== "PreToolUse") return [];
      const trial = begin(eventText);
      const waiting = candidatesOf(eventText)
        .map(ruleAt)
        .filter(({ memory }) => awaitsTool(memory) && !memory.disabled && !isExpired(memory, now))
        .filter(({ memory }) => isForAgent(memory, payload.agent_type))
        .filter((rule) => !judgeCall(rule, trial).reason);
      report(trial);
      return waiting.map(({ memory }) => memory);
    },
  };
}
