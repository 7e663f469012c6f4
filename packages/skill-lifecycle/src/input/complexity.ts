import type { Completion, ToolCall } from "./completion.js";
import { countCalls, hasFailed, kindOf, listedCalls } from "./tool-calls.js";

/** 0.7 a tool call, rounded and at most 5, plus 2 for crossing domains and 2 for recovering from an error. */
export function complexityScore(run: Pick<Completion, "toolCalls" | "multiDomain" | "errorRecovery">): number {
  const calls = listedCalls(run.toolCalls);
  const base = Math.min(5, Math.round((countCalls(run.toolCalls) * 7) / 10));
  return base + ((run.multiDomain ?? spansDomains(calls)) ? 2 : 0) + ((run.errorRecovery ?? recovered(calls)) ? 2 : 0);
}

function spansDomains(calls: readonly ToolCall[]): boolean {
  const kinds = new Set(calls.map(kindOf));
  return kinds.has("shell") && kinds.has("web") && (kinds.has("edit") || kinds.has("read") || kinds.has("search"));
}

function recovered(calls: readonly ToolCall[]): boolean {
  const failedTools = new Set<string>();
  for (const call of calls) {
    if (hasFailed(call)) failedTools.add(call.name);
    else if (failedTools.has(call.name)) return true;
  }
  return false;
}
