import type { Diagnostic, Storage } from "@mem/core";
import { fileError, isRecord, MemError, toDiagnostic, updateText } from "@mem/core/internal";
import { type Experience, MEMENTO_FOLDER } from "@mem/core/internal/experience";
import { parseJson } from "@mem/core/internal/formats";
import { fileNameOf } from "../skills/skill-paths.js";
import { type ProfileSummary, summarize } from "./profile.js";

export const PROFILE_FROM = 3;
export const REFRESH_EVERY = 5;

/** Writes `profiles/<skill>.json`, keeping fields that others added. A file that cannot be read is left as it is. */
export async function saveProfile(storage: Storage, skill: string, runs: readonly Experience[]): Promise<Diagnostic[]> {
  if (runs.length < PROFILE_FROM) return [];
  const path = `${MEMENTO_FOLDER}/profiles/${fileNameOf(skill)}.json`;
  const fields = profileFields(summarize(skill, runs));
  try {
    await updateText(storage, path, (current) => {
      const earlier = current?.trim() ? parseJson(current, path) : {};
      if (!isRecord(earlier))
        throw fileError("invalid_json", path, "this is not a JSON object. Delete the file to have it made again.");
      return `${JSON.stringify({ ...earlier, ...fields }, null, 2)}\n`;
    });
    return [];
  } catch (error) {
    if (!MemError.is(error)) throw error;
    return [toDiagnostic(path, error)];
  }
}

function profileFields({
  skill,
  lastUpdated,
  capabilities,
  stats,
  bestFor,
  failurePatterns,
  trend,
  efficiency,
}: ProfileSummary): Record<string, unknown> {
  return {
    skill,
    last_updated: lastUpdated,
    capabilities,
    stats: {
      total_uses: stats.totalUses,
      success: stats.success,
      partial: stats.partial,
      failure: stats.failure,
      abandoned: stats.abandoned,
      success_rate: stats.successRate,
      avg_duration_sec: stats.avgDurationSec,
      avg_tokens: stats.avgTokens,
      median_tokens: stats.medianTokens,
    },
    best_for: bestFor.map(({ signature, successRate, sampleSize }) => ({
      signature,
      success_rate: successRate,
      sample_size: sampleSize,
    })),
    failure_patterns: failurePatterns.map(({ pattern, conditions, failureRate, sampleSize, suggestion }) => {
      return { pattern, conditions, failure_rate: failureRate, sample_size: sampleSize, suggestion };
    }),
    trend: {
      direction: trend.direction,
      recent_10_success_rate: trend.recentSuccessRate,
      overall_success_rate: trend.overallSuccessRate,
      delta: trend.delta,
    },
    efficiency: {
      tokens_trend: efficiency.tokensTrend,
      recent_10_avg_tokens: efficiency.recentAvgTokens,
      overall_avg_tokens: efficiency.overallAvgTokens,
    },
  };
}
