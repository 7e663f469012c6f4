import type { Experience } from "@mem/core/internal/experience";

/** What routing needs of a run. `time` is its `ts` in milliseconds. */
export type RoutedRun = Pick<
  Experience,
  "id" | "ts" | "skill" | "trigger" | "status" | "confidence" | "signals" | "signature" | "terms"
> & { time: number };

/** Older runs are forgotten, which keeps the cost of a route apart from the length of the log. */
export const MOST_KEPT = 200;

export function toRouted({
  id,
  ts,
  skill,
  trigger,
  status,
  confidence,
  signals,
  signature,
  terms,
}: Experience): RoutedRun {
  return { id, ts, skill, trigger, status, confidence, signals, signature, terms, time: Date.parse(ts) };
}

/** Adds a run to a skill's latest ones, which are in order of time. A merged log is not. */
export function addToLatest(latest: RoutedRun[], run: RoutedRun): void {
  let place = latest.length;
  while (place > 0 && (latest[place - 1] as RoutedRun).time > run.time) place--;
  latest.splice(place, 0, run);
  if (latest.length > MOST_KEPT) latest.shift();
}
