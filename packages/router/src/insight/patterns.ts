import type { Cause, Experience } from "@mem/core/internal/experience";
import { describeCause, groupFailures, wentWrong } from "../guards/group-failures.js";
import { DEFAULT_SIGNATURE } from "../log/signature.js";
import { groupByError } from "./repeated-error.js";
import { describeTasks, groupBy, RECENT_RUNS, rounded } from "./statistics.js";

/** Something that a skill's failed and partial runs have in common. */
export interface FailurePattern {
  /** `general` stands for a skill that fails on every kind of task alike. */
  dimension: "cause" | "error" | "scale" | "intent" | "domain" | "regression" | "general";
  /** The scale, intent or domain, the kind of cause, the line of an error, or the day on which a regression began. */
  value: string;
  cause?: Cause;
  description: string;
  /** How many of the `sampleSize` runs that it is about went wrong in this way. */
  failures: number;
  sampleSize: number;
  /** `failures / (sampleSize + 1)`, so three out of three give 0.75. */
  confidence: number;
  runIds: string[];
}

export interface Finding {
  pattern: FailurePattern;
  runs: Experience[];
}

const LEAST_FAILURES = 2;
const LEAST_FAILURE_RATE = 0.4;
/** How much more often a group must fail than the other runs. */
const CONTRAST = 0.25;
const REGRESSION = { runs: 3, failureRate: 0.6, earlierFailureRate: 0.3 };
/** This many successes since the last failure of a group show that it was mended. */
const MENDED_AFTER = 5;

/** The strongest first. Of two that are as strong, the more specific comes first. */
export function findPatterns(runs: readonly Experience[]): Finding[] {
  const caused = byCause(runs);
  const specific = [...caused, ...byError(runs, caused), ...bySignature(runs), ...regression(runs)];
  const findings = specific.length > 0 ? specific : general(runs);
  return findings.sort((a, b) => b.pattern.confidence - a.pattern.confidence);
}

function finding(
  head: Pick<FailurePattern, "dimension" | "value" | "cause" | "description">,
  runs: Experience[],
  sampleSize: number,
): Finding {
  const confidence = rounded(runs.length / (sampleSize + 1));
  return {
    pattern: { ...head, failures: runs.length, sampleSize, confidence, runIds: runs.map(({ id }) => id) },
    runs,
  };
}

function byCause(runs: readonly Experience[]): Finding[] {
  const failures = runs.filter(wentWrong).length;
  // "cross_domain" describes a task's size, so it is a pattern only when compared with the successes of that size.
  const groups = groupFailures(runs).filter(
    (group) =>
      group.cause.kind !== "cross_domain" ||
      group.runs.some((run) => run.signature.scale !== "cross_domain" && run.cause),
  );
  return groups.map(({ cause, runs: own }) => {
    const description = `in ${own.length} of ${failures} runs that fell short, ${describeCause(cause)}`;
    return finding({ dimension: "cause", value: cause.kind, cause, description }, own, failures);
  });
}

/** Patterns of runs that share an error line. This covers the many errors that have no recognised cause. */
function byError(runs: readonly Experience[], caused: readonly Finding[]): Finding[] {
  const failed = runs.filter(wentWrong);
  const explained = new Set(caused.flatMap((found) => found.runs));
  return groupByError(failed.filter((run) => !explained.has(run))).map(({ text, runs: own }) => {
    const description = `${own.length} of ${failed.length} runs that fell short had the error "${text}"`;
    return finding({ dimension: "error", value: text, description }, own, failed.length);
  });
}

function bySignature(runs: readonly Experience[]): Finding[] {
  const allFailures = runs.filter(wentWrong).length;
  return (["scale", "intent", "domain"] as const).flatMap((dimension) =>
    groupBy(runs, ({ signature }) => signature[dimension]).flatMap((group) => {
      const [value, failed, others] = [
        group[0].signature[dimension],
        group.filter(wentWrong),
        runs.length - group.length,
      ];
      if (value === "" || value === DEFAULT_SIGNATURE.domain || others === 0 || !keepsFailing(group)) return [];
      const otherFailures = allFailures - failed.length;
      if (failed.length / group.length - otherFailures / others < CONTRAST) return [];
      const description = `${failed.length} of ${group.length} ${describeTasks({ [dimension]: value })} fell short, against ${otherFailures} of ${others} others`;
      return finding({ dimension, value, description }, failed, group.length);
    }),
  );
}

function regression(runs: readonly Experience[]): Finding[] {
  const candidates: Finding[] = [];
  for (let length = REGRESSION.runs; length <= Math.min(2 * RECENT_RUNS, runs.length - REGRESSION.runs); length++) {
    const [earlier, recent] = [runs.slice(0, -length), runs.slice(-length)];
    const [first] = recent;
    if (!first || !wentWrong(first) || !keepsFailing(recent) || failureRate(recent) < REGRESSION.failureRate) continue;
    if (failureRate(earlier) > REGRESSION.earlierFailureRate) continue;
    const [value, failed] = [first.ts.slice(0, 10), recent.filter(wentWrong)];
    const description = `${failed.length} of the ${length} runs since ${value} fell short, against ${earlier.filter(wentWrong).length} of ${earlier.length} before`;
    candidates.push(finding({ dimension: "regression", value, description }, failed, length));
  }
  return candidates.sort((a, b) => b.pattern.confidence - a.pattern.confidence).slice(0, 1);
}

function general(runs: readonly Experience[]): Finding[] {
  const failed = runs.filter(wentWrong);
  const description = `${failed.length} of ${runs.length} runs fell short, and nothing sets them apart`;
  return keepsFailing(runs) ? [finding({ dimension: "general", value: "", description }, failed, runs.length)] : [];
}

function keepsFailing(runs: readonly Experience[]): boolean {
  if (runs.filter(wentWrong).length < LEAST_FAILURES || failureRate(runs) < LEAST_FAILURE_RATE) return false;
  return runs.slice(-MENDED_AFTER).some(wentWrong);
}

function failureRate(runs: readonly Experience[]): number {
  return runs.filter(wentWrong).length / runs.length;
}
