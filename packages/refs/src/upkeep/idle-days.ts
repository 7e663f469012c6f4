import type { Config, Memory } from "@mem/core";
import { DAY_MS, isMemoryPath, isRecord, isTriggerKey } from "@mem/core/internal";
import type { Tracker } from "@mem/core/internal/formats";
import { dayField } from "./memory-fields.js";

/** What hooks or sessions saw in a project. Days are `YYYY-MM-DD`. */
export interface Watched {
  /** The day on which they first ran. Default: the first of `days`. */
  since?: string;
  /** The days on which they looked for citations. */
  days: readonly string[];
  /** The day on which each memory last fired, by its slug. Default: none. */
  fired?: Readonly<Record<string, string>>;
}

/** The days since a memory's last use on which a use would have been seen. */
export type IdleDays = (memory: Memory, tracker: Tracker | undefined) => number;

/** A longer silence means that nobody was working, or that mem was not there. */
const LONGEST_PAUSE = 30;

type Period = [from: number, to: number];

export function countIdleDays(config: Config, trackers: readonly Tracker[], watched: Watched, today: string): IdleDays {
  const { enabled, indicateInOutput } = config.cruxMemories.referenceTracking;
  // Unless agents are asked to cite what they use, every memory looks unused.
  if (!enabled || !indicateInOutput) return () => 0;
  const end = dayNumber(today);
  const present = watched.days.map(dayNumber);
  const cited = trackers.flatMap(citationDays).map(dayNumber);
  const after = (day: number): Period => [day, day + LONGEST_PAUSE];

  // A tracker keeps few dates, so for the time before the hooks kept a record, assume that use was counted every day.
  const recordBegins = earliest([end, ...present, ...(watched.since ? [dayNumber(watched.since)] : [])]);
  const earlier: Period[] = config.hooks.enabled && config.hooks.citations ? [[earliest(cited), recordBegins]] : [];
  const forCitations = joined([...earlier, ...present.map(after), ...cited.map(after)]);
  const forFirings = joined(config.hooks.triggers ? present.map(after) : []);

  return (memory, tracker) => {
    const fires = hasTriggers(memory);
    const citations = tracker ? citationDays(tracker) : [];
    const uses = [
      ...(citations.length > 0 ? citations : [memory.created ?? memory.modified ?? today]),
      dayField(memory, "restored_on"),
      fires ? lastFiring(memory, watched) : undefined,
    ];
    const start = Math.max(...uses.flatMap((day) => (day ? dayNumber(day) : [])));
    const periods = fires ? forFirings : forCitations;
    return periods.reduce((sum, [from, to]) => sum + Math.max(0, Math.min(to, end) - Math.max(from, start)), 0);
  };
}

/** A memory without triggers is only ever shown, by search or in the briefing, and that is no sign of need. */
function hasTriggers({ path, fields }: Memory): boolean {
  const keys = Object.keys({ ...fields, ...(isRecord(fields.metadata) && fields.metadata) });
  return !isMemoryPath(path) || keys.some(isTriggerKey);
}

function lastFiring({ slug }: Memory, { fired = {} }: Watched): string | undefined {
  return Object.hasOwn(fired, slug) ? fired[slug] : undefined;
}

function citationDays({ lastReferenced, recentReferences }: Tracker): string[] {
  return [...(lastReferenced ? [lastReferenced] : []), ...recentReferences.map(({ last }) => last)];
}

function joined(periods: readonly Period[]): Period[] {
  const result: Period[] = [];
  for (const [from, to] of periods.filter(([a, b]) => a < b).sort(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else result.push([from, to]);
  }
  return result;
}

function earliest(days: readonly number[]): number {
  return days.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
}

export function dayNumber(day: string): number {
  return Math.round(Date.parse(day) / DAY_MS);
}
