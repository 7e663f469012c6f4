import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { When } from "@mem/core";
import { readWhen } from "@mem/core/internal";
import { createMatcher, createTriggerMemory, type HookPayload } from "@mem/triggers";

export type RuleEvent = { kind: "prompt" | "command" | "edit"; text?: string; path?: string; content?: string };
export type Span = { file: string; from: number; to: number };
export interface Project {
  files: Record<string, string>;
  rules: (Span & { also?: Span[]; fire: RuleEvent; quiet: RuleEvent })[];
  ordinary: RuleEvent[];
}

export const ROOT = "/project";

/** The folder holds one JSON file per project, and `when/` holds one of the same name with each rule's `when`. */
export async function score(folder: string): Promise<Record<string, number>> {
  const read = <Data>(...path: string[]): Data => JSON.parse(readFileSync(join(folder, ...path), "utf8"));
  const count = { rules: 0, broken: 0, obeyed: 0, ordinary: 0, needless: 0 };
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".json"))) {
    const { rules, ordinary } = read<Project>(name);
    const written = read<(Span & { when: When })[]>("when", name);
    // A save would refuse what this throws on.
    for (const { when } of written) readWhen(when);
    const memories = written.map(({ when }, place) => createTriggerMemory({ name: String(place), when }));
    const matcher = createMatcher(memories, { root: ROOT });
    const firedBy = (event: RuleEvent): Span[] =>
      matcher.match(toPayload(event)).flatMap((match) => written[Number(match.name)] ?? []);
    for (const rule of rules) {
      const isOwn = (span: Span): boolean => [rule, ...(rule.also ?? [])].some((own) => overlap(own, span));
      count.rules++;
      count.broken += Number(firedBy(rule.fire).some(isOwn));
      count.obeyed += Number(firedBy(rule.quiet).some(isOwn));
    }
    count.ordinary += ordinary.length;
    count.needless += ordinary.flatMap(firedBy).length;
  }
  return {
    firesWhenBroken: count.broken / count.rules,
    firesWhenObeyed: count.obeyed / count.rules,
    needlessPerEvent: count.needless / count.ordinary,
    rules: count.rules,
    ordinaryEvents: count.ordinary,
  };
}

export function toPayload({ kind, text, path, content }: RuleEvent): HookPayload {
  if (kind === "prompt") return { hook_event_name: "UserPromptSubmit", prompt: text };
  const call =
    kind === "command"
      ? { tool_name: "Bash", tool_input: { command: text } }
      : { tool_name: "Edit", tool_input: { file_path: `${ROOT}/${path}`, new_string: content } };
  return { hook_event_name: "PreToolUse", cwd: ROOT, ...call };
}

export function overlap(a: Span, b: Span): boolean {
  return a.file === b.file && a.from <= b.to && b.from <= a.to;
}
