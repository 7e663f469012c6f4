import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { createMatcher, createTriggerMemory } from "@mem/triggers";
import { deriveWhen, splitRules } from "@mem/triggers/internal/rules";
import { overlap, type Project, ROOT, type RuleEvent, type Span, toPayload } from "./when.quality.js";

export type Half = "development" | "heldOut";

/** The folder holds one JSON file per project. Every second one, by name, is held out. */
export async function score(folder: string): Promise<Record<string, number>> {
  const halves = (["development", "heldOut"] as const).flatMap((half) =>
    Object.entries(scoreHalf(folder, half)).map(([measure, value]) => [`${half}.${measure}`, value]),
  );
  return Object.fromEntries(halves);
}

/** Derives a `when` for each rule of each project's files, without a model, and plays the labelled events. */
export function scoreHalf(folder: string, half: Half): Record<string, number> {
  const names = readdirSync(folder).filter((file) => file.endsWith(".json"));
  const count = { split: 0, derived: 0, rules: 0, broken: 0, obeyed: 0, ordinary: 0, needless: 0 };
  for (const name of names.sort().filter((_, place) => place % 2 === (half === "heldOut" ? 1 : 0))) {
    const { files, rules, ordinary }: Project = JSON.parse(readFileSync(join(folder, name), "utf8"));
    const split = Object.entries(files).flatMap(([file, text]) =>
      splitRules(text).map((rule) => ({
        ...rule,
        file,
        when: deriveWhen({ ...rule, scope: scopeOf(file, text) })?.when,
      })),
    );
    const memories = split.flatMap(({ when }, place) =>
      when ? createTriggerMemory({ name: String(place), when }) : [],
    );
    const matcher = createMatcher(memories, { root: ROOT });
    const firedBy = (event: RuleEvent): Span[] =>
      matcher.match(toPayload(event)).flatMap((match) => split[Number(match.name)] ?? []);
    for (const rule of rules) {
      const isOwn = (span: Span): boolean => [rule, ...(rule.also ?? [])].some((own) => overlap(own, span));
      count.broken += Number(firedBy(rule.fire).some(isOwn));
      count.obeyed += Number(firedBy(rule.quiet).some(isOwn));
    }
    count.split += split.length;
    count.derived += memories.length;
    count.rules += rules.length;
    count.ordinary += ordinary.length;
    count.needless += ordinary.flatMap(firedBy).length;
  }
  return {
    firesWhenBroken: count.broken / count.rules,
    firesWhenObeyed: count.obeyed / count.rules,
    needlessPerEvent: count.needless / count.ordinary,
    rules: count.rules,
    ordinaryEvents: count.ordinary,
    rulesInFiles: count.split,
    rulesWithWhen: count.derived,
  };
}

/** The globs of a file's front matter, or the folder of a nested `AGENTS.md` and its like. */
function scopeOf(file: string, text: string): string[] {
  const listed = /^(?:paths|globs|applyTo):(.*(?:\n\s*- .*)*)/m.exec(/^---\n[\s\S]*?\n---/.exec(text)?.[0] ?? "")?.[1];
  if (listed !== undefined)
    return (listed.match(/(?:\{[^}]*\}|[^\s,"'[\]])+/g) ?? []).filter((glob) => !/^(?:-|\*\*(?:\/\*)?)$/.test(glob));
  return /\/(?:AGENTS|CLAUDE|GEMINI)\.md$/.test(file) ? [`${posix.dirname(file)}/**`] : [];
}
