import { messageOf } from "../errors.js";

const LONGEST_PATTERN = 10_000;

/** Whether a front matter key says when a memory fires or blocks. */
export function isTriggerKey(key: string): boolean {
  return /^(?:when$|events$|trigger_|exclude_|examples_|enforce)/i.test(key);
}

/** A `Tool:pattern` spec. `*` is any tool, and an empty pattern is any call. */
export function splitSpec(spec: string): { tool: string; pattern: string } {
  const colon = spec.indexOf(":");
  if (colon < 0) return { tool: spec.trim() || "*", pattern: "" };
  return { tool: spec.slice(0, colon).trim() || "*", pattern: spec.slice(colon + 1).trim() };
}

/** Why a pattern cannot be used, if it cannot. */
export function patternProblem(pattern: string): string | undefined {
  if (pattern.length > LONGEST_PATTERN) return `it is over the limit of ${LONGEST_PATTERN} characters`;
  try {
    new RegExp(pattern, needsUnicode(pattern) ? "u" : "");
    return undefined;
  } catch (error) {
    const message = messageOf(error);
    return message.slice(message.lastIndexOf(": ") + 1).trim();
  }
}

export function needsUnicode(pattern: string): boolean {
  return pattern.includes("{") && /\\[pPu]\{/.test(pattern);
}
