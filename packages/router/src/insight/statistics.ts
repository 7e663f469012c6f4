import type { Experience } from "@mem/core/internal/experience";

/** Runs with a known outcome, counted. */
export interface Tally {
  totalUses: number;
  success: number;
  partial: number;
  failure: number;
  abandoned: number;
  /** Successes over uses; 0 without any. */
  successRate: number;
}

/** The last ten runs against all of them. */
export interface Trend {
  /** `stable` while `delta` is within 0.05. */
  direction: "improving" | "stable" | "declining";
  recentSuccessRate: number;
  overallSuccessRate: number;
  delta: number;
}

export const RECENT_RUNS = 10;
export const STABLE_WITHIN = 0.05;

export function tally(runs: readonly Experience[]): Tally {
  const counts = { success: 0, partial: 0, failure: 0, abandoned: 0 };
  for (const { status } of runs) if (status !== "unknown") counts[status]++;
  const totalUses = counts.success + counts.partial + counts.failure + counts.abandoned;
  return { totalUses, ...counts, successRate: rounded(counts.success / (totalUses || 1)) };
}

export function trendOf(runs: readonly Experience[]): Trend {
  const [recentSuccessRate, overallSuccessRate] = [
    tally(runs.slice(-RECENT_RUNS)).successRate,
    tally(runs).successRate,
  ];
  const delta = rounded(recentSuccessRate - overallSuccessRate);
  const direction = delta > STABLE_WITHIN ? "improving" : delta < -STABLE_WITHIN ? "declining" : "stable";
  return { direction, recentSuccessRate, overallSuccessRate, delta };
}

/** Groups in order of first appearance. */
export function groupBy(
  runs: readonly Experience[],
  keyOf: (run: Experience) => string,
): [Experience, ...Experience[]][] {
  const groups = new Map<string, [Experience, ...Experience[]]>();
  for (const run of runs) {
    const key = keyOf(run);
    const group = groups.get(key);
    if (group) group.push(run);
    else groups.set(key, [run]);
  }
  return [...groups.values()];
}

export function kindOfTask({ signature }: Experience): string {
  return `${signature.intent} ${signature.scale} ${signature.domain}`;
}

/** Such as "cross-domain bugfix tasks in auth". */
export function describeTasks({ intent, scale, domain }: { intent?: string; scale?: string; domain?: string }): string {
  const place = domain && domain !== "general" ? `in ${domain}` : "";
  return [scale?.replaceAll("_", "-"), intent, "tasks", place].filter(Boolean).join(" ");
}

export function mean(values: readonly number[]): number | null {
  return values.length === 0 ? null : rounded(values.reduce((sum, value) => sum + value, 0) / values.length);
}

export function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}

export function rounded(value: number): number {
  return Math.round(value * 1000) / 1000 + 0;
}
