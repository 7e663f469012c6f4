import type { Config } from "@mem/core";
import { parseBoolean } from "@mem/core/internal";
import { tokenize } from "@mem/core/text";
import type { TaskReading } from "../log/signature.js";
import type { Query } from "./route.js";

type Rule = Config["router"]["rules"][number];

export function applyRules(
  rules: readonly Rule[],
  task: TaskReading,
  context: Record<string, unknown>,
): Query["rules"] {
  const scores = new Map<string, { score: number; reasons: string[] }>();
  for (const { when, skills } of rules) {
    const reasons = metConditions(when, task, context);
    if (!reasons) continue;
    for (const [skill, score] of Object.entries(skills)) {
      if (score > (scores.get(skill)?.score ?? -1)) scores.set(skill, { score, reasons });
    }
  }
  return scores;
}

/** The conditions in words, or `undefined` when one of them does not hold. */
function metConditions(when: Rule["when"], task: TaskReading, context: Record<string, unknown>): string[] | undefined {
  const reasons: string[] = [];
  for (const [key, wanted] of Object.entries(when.context ?? {})) {
    if (!sameValue(context[key], wanted)) return undefined;
    reasons.push(`${key}=${wanted}`);
  }
  for (const key of ["intent", "scale", "domain"] as const) {
    if (!when[key]?.length) continue;
    if (!when[key].some((wanted) => sameValue(task.signature[key], wanted))) return undefined;
    reasons.push(`${key}=${task.signature[key]}`);
  }
  if (!when.keywords?.length) return reasons;
  const keyword = when.keywords.find((phrase) => {
    const terms = tokenize(phrase);
    return terms.length > 0 && terms.every((term) => task.terms.includes(term));
  });
  return keyword === undefined ? undefined : [...reasons, `keyword=${keyword.trim()}`];
}

function sameValue(found: unknown, wanted: string | number | boolean): boolean {
  if (typeof wanted === "boolean" || typeof found === "boolean")
    return (parseBoolean(found) ?? false) === parseBoolean(wanted);
  return found !== undefined && String(found).toLowerCase() === String(wanted).trim().toLowerCase();
}
