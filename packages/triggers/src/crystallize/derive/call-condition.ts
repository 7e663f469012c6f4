import type { Condition } from "@mem/core";
import { readWhen } from "@mem/core/internal";
import { unique } from "./patterns.js";

/** A call at which a rule matters. */
export interface CallCondition {
  runs?: readonly string[];
  edits?: readonly string[];
  containing?: readonly string[];
  unless?: readonly string[];
  /** The call itself breaks the rule, and is not just an occasion to think of it. */
  forbids?: boolean;
}

const MOST_CONDITIONS = 4;
const MOST_ENTRIES = 16;

/** Joins the conditions that are narrowed alike, and leaves out any that a save would refuse. */
export function joinCallConditions(conditions: readonly CallCondition[]): CallCondition[] {
  const joined = new Map<string, CallCondition>();
  for (const condition of conditions.filter(isValid)) {
    const key = JSON.stringify([
      Boolean(condition.runs),
      condition.containing ?? [],
      condition.unless ?? [],
      !condition.forbids,
    ]);
    const target = condition.runs ? "runs" : "edits";
    const entries = unique([...(joined.get(key)?.[target] ?? []), ...(condition[target] ?? [])]);
    joined.set(key, { ...condition, [target]: entries.slice(0, MOST_ENTRIES) });
  }
  return [...joined.values()].slice(0, MOST_CONDITIONS);
}

export function toCondition({ runs, edits, containing, unless }: CallCondition): Condition {
  // A command that holds its own exception could never fire, and would only puzzle a reader.
  const live = runs?.filter((run) => !unless?.some((veto) => run.includes(veto)));
  const lists = Object.entries({ runs: live?.length ? live : runs, edits, containing, unless });
  return Object.fromEntries(
    lists.flatMap(([key, list]) => (list?.length ? [[key, unique(list).slice(0, MOST_ENTRIES)]] : [])),
  );
}

function isValid(condition: CallCondition): boolean {
  try {
    readWhen(toCondition(condition));
    return true;
  } catch {
    return false;
  }
}
