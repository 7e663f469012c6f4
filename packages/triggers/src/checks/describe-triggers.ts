import type { CheckedCondition } from "@mem/core/internal";
import { oneLine } from "@mem/core/internal";
import { splitSpec } from "../patterns/syntax.js";
import type { TriggerMemory } from "../trigger-memory.js";
import { conditionsOf } from "../when/conditions.js";
import { samplesOf } from "./samples.js";

const MOST_SAMPLES = 4;
const EVENT_ORDER = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop"] as const;
const WRITING_TOOL = /^(?:(?:Multi|Notebook)?Edit|Write)$/;

/** The moments at which a memory fires, each a phrase that can follow "Fires on". A regex is shown by what it matches. */
export function describeTriggers(memory: TriggerMemory): string[] {
  return [...new Set([...conditionsOf(memory).flatMap(describeCondition), ...describePatterns(memory)])];
}

function describeCondition({ runs, edits, asks, fails, always, containing, unless }: CheckedCondition): string[] {
  const narrowing = phrase(" containing", containing) + phrase(", unless it has", unless);
  return [
    runs.length > 0 && `calls of ${anyOf(runs)}${narrowing}`,
    edits.length > 0 && `edits of ${anyOf(edits)}${narrowing}`,
    phrase("prompts with", asks),
    phrase("output with", fails),
    always && "the start of each conversation, in the briefing",
  ].filter((line): line is string => Boolean(line));
}

function describePatterns(memory: TriggerMemory): string[] {
  const { events, triggerPrompt, triggerPretool, triggerPosttoolExit, triggerStopResponse } = memory;
  const specs = triggerPretool.map(splitSpec);
  const likes = (patterns: readonly string[]): string[] => [...new Set(patterns.flatMap(sampled))];
  const ofTools = (isWanted: (tool: string) => boolean): string[] =>
    likes(specs.filter(({ tool, pattern }) => pattern !== "" && isWanted(tool)).map(({ pattern }) => pattern));
  const content = phrase(" containing", likes(memory.triggerPretoolContent));
  const calls = [
    phrase(
      "calls like",
      ofTools((tool) => !WRITING_TOOL.test(tool)),
    ),
    phrase(
      "edits of paths like",
      ofTools((tool) => WRITING_TOOL.test(tool)),
    ),
    phrase(
      "any call of",
      specs.filter(({ pattern }) => pattern === "").map(({ tool }) => tool),
    ),
  ].filter(Boolean);
  const result =
    phrase(" with output like", likes(memory.triggerPosttoolContent)) +
    (triggerPosttoolExit === undefined ? "" : ` with exit code ${triggerPosttoolExit}`);
  return EVENT_ORDER.filter((event) => events.includes(event)).flatMap((event) => {
    if (event === "SessionStart") return memory.triggerSession ? "the start of each conversation" : [];
    if (event === "UserPromptSubmit") return triggerPrompt ? phrase("prompts with", likes([triggerPrompt])) : [];
    if (event === "PreToolUse") return calls.map((call) => call + content);
    if (event === "PostToolUse") return `the end of ${calls.join(" or ") || "any call"}${result}`;
    return `the end of a turn${phrase(" whose reply has", likes(triggerStopResponse ? [triggerStopResponse] : []))}`;
  });
}

function sampled(pattern: string): string[] {
  const samples = samplesOf(pattern.replaceAll("\\w*", "")).map(oneLine);
  return samples.length > 0 && !samples.includes("") ? samples : [pattern];
}

function phrase(lead: string, literals: readonly string[]): string {
  return literals.length === 0 ? "" : `${lead} ${anyOf(literals)}`;
}

function anyOf(literals: readonly string[]): string {
  const shown = literals.slice(0, MOST_SAMPLES).map((literal) => `\`${literal.replace(/\s+/g, " ")}\``);
  const all = literals.length > MOST_SAMPLES ? [...shown, `${literals.length - MOST_SAMPLES} more`] : shown;
  return all.length === 1 ? all.join("") : `${all.slice(0, -1).join(", ")} or ${all.at(-1)}`;
}
