import { compareText, DAY_MS, formatDay, percent } from "@mem/core/internal";
import type { Experience, OutcomeStatus, TaskSignature } from "@mem/core/internal/experience";
import { type FollowedLog, knownInOrder } from "../log/follow-log.js";
import type { Skill } from "../skills/discover-skills.js";
import {
  describeTasks,
  groupBy,
  kindOfTask,
  mean,
  RECENT_RUNS,
  type Tally,
  type Trend,
  tally,
  trendOf,
} from "./statistics.js";

/** The runs of one week, named by its Monday in UTC. */
export interface WeekTally extends Tally {
  week: string;
}

/** One skill's record. */
export interface SkillHealth extends Tally {
  skill: string;
  trend: Trend;
  /** The last ten outcomes, oldest first. */
  recent: OutcomeStatus[];
  timeline: WeekTally[];
}

/** The state of all skills. Runs of unknown outcome count only in `unknownRuns`, and in keeping a skill from `dead`. */
export interface Health {
  overall: Tally;
  unknownRuns: number;
  /** Weeks that have runs, oldest first. */
  timeline: WeekTally[];
  /** Every skill with a known outcome, the most used first. */
  usage: SkillHealth[];
  /** Skills that are declining, or that fell short three times in a row or in three and half of their last ten runs. */
  risks: { skill: string; reason: string }[];
  /** Skills that never ran, other than mem's own. */
  dead: string[];
  /** Kinds of logged task for which no skill is a good match. */
  gaps: { description: string; signature: Omit<TaskSignature, "keywords">; runs: number; confidence: number }[];
}

const GAP = { runs: 3, sampled: 5, below: 0.6, share: 2 / 3, kinds: 200 };

export function healthOf(
  skills: readonly Skill[],
  log: FollowedLog,
  confidenceFor: (run: Experience) => number,
): Health {
  const runs = knownInOrder(log.entries());
  const invoked = new Set(log.skills());
  const usage = [...invoked]
    .map((skill) => skillHealth(skill, log.runsOf(skill)))
    .filter(({ totalUses }) => totalUses > 0)
    .sort((a, b) => b.totalUses - a.totalUses || compareText(a.skill, b.skill));
  return {
    overall: tally(runs),
    unknownRuns: log.entries().length - runs.length,
    timeline: timelineOf(runs),
    usage,
    risks: usage.toSorted((a, b) => a.trend.recentSuccessRate - b.trend.recentSuccessRate).flatMap(riskOf),
    dead: skills.filter(({ name, builtIn }) => !builtIn && !invoked.has(name)).map(({ name }) => name),
    gaps: gapsIn(runs, confidenceFor),
  };
}

function skillHealth(skill: string, runs: readonly Experience[]): SkillHealth {
  const recent = runs.slice(-RECENT_RUNS).map(({ status }) => status);
  return { skill, ...tally(runs), trend: trendOf(runs), recent, timeline: timelineOf(runs) };
}

function riskOf({ skill, trend, recent }: SkillHealth): Health["risks"] {
  if (trend.direction === "declining") {
    return [
      {
        skill,
        reason: `declining: ${percent(trend.recentSuccessRate)} in the last ${recent.length} runs, ${percent(trend.overallSuccessRate)} overall`,
      },
    ];
  }
  const short = recent.filter((status) => status !== "success").length;
  if (short >= 3 && short >= recent.length / 2)
    return [{ skill, reason: `fell short in ${short} of the last ${recent.length} runs` }];
  // The trend compares the last ten runs with all of them, so it cannot see a young skill break.
  const streak = recent.length - 1 - recent.lastIndexOf("success");
  return streak >= 3 ? [{ skill, reason: `fell short in its last ${streak} runs` }] : [];
}

function timelineOf(runs: readonly Experience[]): WeekTally[] {
  // Day 0, the first of January 1970, was a Thursday.
  const mondayOf = ({ ts }: Experience): number => Math.floor((Date.parse(ts) / DAY_MS + 3) / 7) * 7 - 3;
  return groupBy(runs, (run) => String(mondayOf(run))).map((week) => ({
    week: formatDay(new Date(mondayOf(week[0]) * DAY_MS)),
    ...tally(week),
  }));
}

/** Routes the latest tasks of each kind again, with today's skills and experience. */
function gapsIn(runs: readonly Experience[], confidenceFor: (run: Experience) => number): Health["gaps"] {
  const kinds = groupBy(runs, kindOfTask).filter((group) => group.length >= GAP.runs);
  return kinds
    .sort((a, b) => b.length - a.length)
    .slice(0, GAP.kinds)
    .flatMap((group) => {
      const confidences = group.slice(-GAP.sampled).map(confidenceFor);
      if (confidences.filter((confidence) => confidence < GAP.below).length < GAP.share * confidences.length) return [];
      const { intent, scale, domain } = group[0].signature;
      const signature = { intent, scale, domain };
      return {
        description: describeTasks(signature),
        signature,
        runs: group.length,
        confidence: mean(confidences) ?? 0,
      };
    });
}
