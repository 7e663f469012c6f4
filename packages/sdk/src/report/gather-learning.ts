import { DAY_MS } from "@mem/core/internal";
import { readActivity } from "@mem/hooks/internal";
import { learnedOf, noteDropped, openPersonalFolder, readJournal, standingLessons } from "@mem/hooks/internal/handlers";
import type { Lesson } from "@mem/learn";
import type { Workspace } from "../workspace.js";
import { type LearningOverview, top } from "./report-data.js";

const WEEKS = 26;

export async function gatherLearning({ deps }: Workspace): Promise<LearningOverview> {
  const journal = await readJournal(deps);
  await noteDropped(deps, journal);
  const mistakes = standingLessons(journal).filter(({ kind }) => kind === "mistake");
  const { triggers } = await readActivity({ state: deps.state, mainRoot: deps.project.mainRoot });
  const lessons = (await openPersonalFolder(deps, "lessons").list()).memories.map((memory) => {
    const { keys, since = "", conversations = 1, kind = "mistake" } = learnedOf(memory);
    const times = firstTimes(mistakes.find((lesson) => lesson.keys.some((key) => keys.includes(key))));
    return {
      ...{ slug: memory.slug, title: memory.title, kind, conversations, retired: memory.type === "archived" },
      told: triggers.find(({ name }) => name === memory.slug)?.fired ?? 0,
      repeatsSince: times.filter((at) => at > since).length,
    };
  });
  lessons.sort((a, b) => Number(a.retired) - Number(b.retired) || b.conversations - a.conversations);
  const waiting = (await openPersonalFolder(deps, "inbox").list()).memories.length;
  return { timeline: timelineOf(mistakes, deps.now()), lessons: top(lessons), waiting };
}

/** When it first came up in each conversation. */
function firstTimes(lesson: Lesson | undefined): string[] {
  const latestFirst = lesson?.evidence.toReversed() ?? [];
  return [...new Map(latestFirst.map(({ conversation, at }) => [conversation, at])).values()].sort();
}

function timelineOf(mistakes: readonly Lesson[], now: Date): LearningOverview["timeline"] {
  const events = mistakes
    .flatMap((lesson) => firstTimes(lesson).map((at, index) => ({ time: Date.parse(at), isRepeat: index > 0 })))
    .filter(({ time }) => time <= +now)
    .map(({ time, isRepeat }) => ({ week: mondayOf(time), isRepeat }));
  if (events.length === 0) return [];
  // The quiet weeks since the last mistake are the good news, so they are shown too.
  const weeks = events.map(({ week }) => week);
  const last = Math.min(mondayOf(+now), Math.max(...weeks) + 4 * 7 * DAY_MS);
  const count = Math.min(WEEKS, (last - Math.min(...weeks)) / (7 * DAY_MS) + 1);
  return Array.from({ length: count }, (_, index) => {
    const week = last - (count - 1 - index) * 7 * DAY_MS;
    const own = events.filter((event) => event.week === week);
    const repeats = own.filter(({ isRepeat }) => isRepeat).length;
    return { week: new Date(week).toISOString().slice(0, 10), first: own.length - repeats, repeats };
  });
}

function mondayOf(time: number): number {
  return (Math.floor(time / DAY_MS) - ((new Date(time).getUTCDay() + 6) % 7)) * DAY_MS;
}
