import type { Experience, TaskSignature } from "@mem/core/internal/experience";
import { setCosine } from "@mem/core/internal/text";
import { tokenize } from "@mem/core/text";
import { describeCause, groupFailures } from "../guards/group-failures.js";
import type { FollowedLog } from "../log/follow-log.js";
import { describe } from "../route/descriptions.js";
import type { Skill } from "../skills/discover-skills.js";
import {
  describeTasks,
  groupBy,
  kindOfTask,
  mean,
  median,
  RECENT_RUNS,
  rounded,
  STABLE_WITHIN,
  type Tally,
  type Trend,
  tally,
  trendOf,
} from "./statistics.js";

/** What a skill's profile file holds. An average is `null` when no run recorded that metric. */
export interface ProfileSummary {
  skill: string;
  /** The time of the latest run with a known outcome. */
  lastUpdated: string | null;
  /** Intents that succeed more than 60% of the time. */
  capabilities: string[];
  stats: Tally & { avgDurationSec: number | null; avgTokens: number | null; medianTokens: number | null };
  /** Kinds of task with at least 3 runs and 70% successes, best first. */
  bestFor: { signature: Pick<TaskSignature, "intent" | "scale">; successRate: number; sampleSize: number }[];
  /** Kinds of task with at least 2 runs, of which 40% or more fell short of success. */
  failurePatterns: {
    pattern: string;
    conditions: Omit<TaskSignature, "keywords">;
    failureRate: number;
    sampleSize: number;
    suggestion: string;
  }[];
  trend: Trend;
  efficiency: {
    tokensTrend: "increasing" | "stable" | "decreasing";
    recentAvgTokens: number | null;
    overallAvgTokens: number | null;
  };
}

/** Everything that the log says about one skill. */
export interface Profile extends ProfileSummary {
  /** Every run, oldest first, including those of unknown outcome. */
  history: Experience[];
  /** Outcomes by intent and scale, the commonest first. */
  breakdown: (Tally & Pick<TaskSignature, "intent" | "scale">)[];
  /** Up to three skills with a like description or like tasks. */
  similarSkills: {
    skill: string;
    similarity: number;
    totalUses: number;
    successRate: number;
    avgTokens: number | null;
  }[];
}

const SIMILAR_FROM = 0.2;
const COMPARED_RUNS = 50;

export function summarize(skill: string, runs: readonly Experience[]): ProfileSummary {
  const tokens = metric(runs, "tokensUsed");
  const [recentAvgTokens, overallAvgTokens] = [mean(tokens.slice(-RECENT_RUNS)), mean(tokens)];
  const growth = overallAvgTokens ? (recentAvgTokens ?? 0) / overallAvgTokens - 1 : 0;
  return {
    skill,
    lastUpdated: runs.at(-1)?.ts ?? null,
    capabilities: groupBy(runs, ({ signature }) => signature.intent)
      .filter((group) => group[0].signature.intent !== "" && tally(group).successRate > 0.6)
      .map(([{ signature }]) => signature.intent),
    stats: {
      ...tally(runs),
      avgDurationSec: mean(metric(runs, "durationSec")),
      avgTokens: overallAvgTokens,
      medianTokens: median(tokens),
    },
    bestFor: breakdownOf(runs)
      .filter(({ successRate, totalUses }) => successRate >= 0.7 && totalUses >= 3)
      .map(({ intent, scale, successRate, totalUses }) => ({
        signature: { intent, scale },
        successRate,
        sampleSize: totalUses,
      }))
      .sort((a, b) => b.successRate - a.successRate),
    failurePatterns: failurePatternsOf(runs),
    trend: trendOf(runs),
    efficiency: {
      tokensTrend: Math.abs(growth) <= STABLE_WITHIN ? "stable" : growth > 0 ? "increasing" : "decreasing",
      recentAvgTokens,
      overallAvgTokens,
    },
  };
}

export function profileOf(skill: string, skills: readonly Skill[], log: FollowedLog): Profile {
  const runs = log.runsOf(skill);
  const history = log.entries().filter((run) => run.skill === skill);
  return {
    ...summarize(skill, runs),
    history: structuredClone(history).sort((a, b) => Date.parse(a.ts) - Date.parse(b.ts)),
    breakdown: breakdownOf(runs),
    similarSkills: similarTo(skill, skills, log),
  };
}

function breakdownOf(runs: readonly Experience[]): Profile["breakdown"] {
  return groupBy(runs, ({ signature }) => `${signature.intent} ${signature.scale}`)
    .map((group) => ({ intent: group[0].signature.intent, scale: group[0].signature.scale, ...tally(group) }))
    .sort((a, b) => b.totalUses - a.totalUses);
}

function failurePatternsOf(runs: readonly Experience[]): ProfileSummary["failurePatterns"] {
  const patterns = groupBy(runs, kindOfTask).flatMap((group) => {
    const failureRate = rounded(1 - tally(group).successRate);
    if (group.length < 2 || failureRate < 0.4) return [];
    const { intent, scale, domain } = group[0].signature;
    const conditions = { intent, scale, domain };
    const [commonest] = groupFailures(group);
    const suggestion = commonest
      ? `Add a guard for when ${describeCause(commonest.cause)}.`
      : "Add guidance for these tasks, or route them to another skill.";
    return { pattern: describeTasks(conditions), conditions, failureRate, sampleSize: group.length, suggestion };
  });
  return patterns.sort((a, b) => b.failureRate - a.failureRate || b.sampleSize - a.sampleSize);
}

function similarTo(skill: string, skills: readonly Skill[], log: FollowedLog): Profile["similarSkills"] {
  const described = new Map(skills.map((each) => [each.name, new Set(tokenize(describe(each)))]));
  const taskWords = (name: string): Set<string> =>
    new Set(
      log
        .runsOf(name)
        .slice(-COMPARED_RUNS)
        .flatMap(({ signature }) => signature.keywords),
    );
  const [none, ownTasks] = [new Set<string>(), taskWords(skill)];
  return [...new Set([...described.keys(), ...log.skills()])]
    .filter((other) => other !== skill)
    .map((other) => {
      const alike = setCosine(described.get(skill) ?? none, described.get(other) ?? none);
      return { skill: other, similarity: rounded(Math.max(alike, setCosine(ownTasks, taskWords(other)))) };
    })
    .filter(({ similarity }) => similarity >= SIMILAR_FROM)
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, 3)
    .map((found) => {
      const runs = log.runsOf(found.skill);
      const { totalUses, successRate } = tally(runs);
      return { ...found, totalUses, successRate, avgTokens: mean(metric(runs, "tokensUsed")) };
    });
}

function metric(runs: readonly Experience[], name: keyof Experience["metrics"]): number[] {
  return runs.flatMap(({ metrics }) => metrics[name] ?? []);
}
