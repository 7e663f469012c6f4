import type { Condition } from "@mem/core";
import { readWhen } from "@mem/core/internal";
import { unique } from "./patterns.js";

/** A call at which a rule matters. */
export interface Moment {
  runs?: readonly string[];
  edits?: readonly string[];
  containing?: readonly string[];
  unless?: readonly string[];
  /** The call itself breaks the rule, and is not just an occasion to think of it. */
  forbids?: boolean;
}

const MOST_MOMENTS = 4;
const MOST_ENTRIES = 16;

/** Joins the moments that are narrowed alike, and leaves out any that a save would refuse. */
export function joinMoments(moments: readonly Moment[]): Moment[] {
  const joined = new Map<string, Moment>();
  for (const moment of moments.filter(isValid)) {
    const key = JSON.stringify([Boolean(moment.runs), moment.containing ?? [], moment.unless ?? [], !moment.forbids]);
    const target = moment.runs ? "runs" : "edits";
    const entries = unique([...(joined.get(key)?.[target] ?? []), ...(moment[target] ?? [])]);
    joined.set(key, { ...moment, [target]: entries.slice(0, MOST_ENTRIES) });
  }
  return [...joined.values()].slice(0, MOST_MOMENTS);
}

export function toCondition({ runs, edits, containing, unless }: Moment): Condition {
  const lists = Object.entries({ runs, edits, containing, unless });
  return Object.fromEntries(
    lists.flatMap(([key, list]) => (list?.length ? [[key, unique(list).slice(0, MOST_ENTRIES)]] : [])),
  );
}

function isValid(moment: Moment): boolean {
  try {
    readWhen(toCondition(moment));
    return true;
  } catch {
    return false;
  }
}
