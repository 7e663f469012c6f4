import { createMatcher, parseTriggerMemory, type TriggerMemory } from "@mem/triggers";
import { parseExample } from "@mem/triggers/checks";

export const SEEDED = { seed: 20261225, numRuns: 400 };

export const fileOf = (fields: string, body = "Body.") => `---\n${fields}\n---\n\n${body}\n`;

export const parse = (fields: string, name = "rule", body?: string) =>
  parseTriggerMemory(fileOf(fields, body), { path: `${name}.md` });

export const memoryOf = (fields: string, name?: string, body?: string) =>
  parse(fields, name, body).memory as TriggerMemory;

export const payloadOf = (event: string | object) => (typeof event === "string" ? parseExample(event) : event);

export const call = (tool_name: string, tool_input: unknown, more = {}) => ({
  hook_event_name: "PreToolUse",
  tool_name,
  tool_input,
  ...more,
});

/** The verdict of one memory, after checking that the filtered path agrees with it. */
export function verdictOf(fields: string, event: string | object) {
  const matcher = createMatcher([memoryOf(fields)]);
  const [verdict] = matcher.explain(payloadOf(event));
  if (matcher.match(payloadOf(event)).length !== Number(verdict.fired)) throw new Error("match and explain disagree");
  return verdict;
}

export const fires = (fields: string, event: string | object) => verdictOf(fields, event).fired;
