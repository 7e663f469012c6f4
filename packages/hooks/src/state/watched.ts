import type { Config, Storage } from "@mem/core";
import { formatDay } from "@mem/core/internal";
import type { Watched } from "@mem/refs";
import type { Configured } from "../loop/event-context.js";
import { readActivity } from "./activity.js";
import { projectFolder, readState, updateState } from "./state-files.js";

const MOST_DAYS = 1000;

/** Notes that mem was at work today, so that upkeep can tell a memory that went unused from one that went unwatched. */
export async function noteWatching({ state, project, config, now }: Configured): Promise<void> {
  const [path, today] = [pathOf(project.mainRoot), formatDay(now())];
  const isDue = ({ since, days = [] }: Partial<Watched>): boolean =>
    since === undefined || (seesCitations(config) && !daysIn(days).includes(today));
  if (!isDue(await readState<Watched>(state, path))) return;
  await updateState<Watched>(state, path, (watched) => {
    watched.since ??= today;
    if (seesCitations(config)) watched.days = [...new Set([...daysIn(watched.days), today])].slice(-MOST_DAYS);
  });
}

export async function readWatched({ state, mainRoot }: { state: Storage; mainRoot: string }): Promise<Watched> {
  const { since, days } = await readState<Watched>(state, pathOf(mainRoot));
  const { triggers } = await readActivity({ state, mainRoot });
  const fired = Object.fromEntries(triggers.map(({ name, lastAt }) => [name, formatDay(new Date(lastAt))]));
  return { since: daysIn([since])[0], days: daysIn(days), fired };
}

function seesCitations({ hooks, flags, cruxMemories: { referenceTracking } }: Config): boolean {
  return hooks.citations && flags.enableMemories && referenceTracking.enabled && referenceTracking.indicateInOutput;
}

function daysIn(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((day) => /^\d{4}-\d\d-\d\d$/.test(day)) : [];
}

function pathOf(mainRoot: string): string {
  return `${projectFolder(mainRoot)}/watched.json`;
}
