import { percent, plural } from "@mem/core/internal";
import { formatRun } from "@mem/core/internal/experience";
import type { Profile } from "@mem/router";
import type { Command } from "commander";
import { action, type Reply, wholeNumber } from "../../command.js";
import type { Context } from "../../context.js";
import { table } from "../../terminal/layout.js";
import { bold, dim } from "../../terminal/style.js";
import { block, formatTally, inColor, indented, paragraphs, toJson } from "./format.js";

export function addProfile(program: Command): void {
  program
    .command("profile")
    .description("show one skill's history and statistics")
    .argument("<skill>", "its name")
    .option("--limit <count>", "list only the latest runs", wholeNumber(1))
    .action(action<{ limit?: number }, [string]>((context, { limit }, skill) => showProfile(context, skill, limit)));
}

export async function showProfile(context: Context, skill: string, limit?: number): Promise<Reply> {
  const router = await context.mem.router();
  const profile = await router.profile(skill);
  await router.saveProfiles([skill]);
  const history = profile.history.slice(limit && -limit);
  const { diagnostics } = router;
  return {
    json: {
      ...(toJson({ ...profile, history: [] }) as object),
      history: history.map((run) => JSON.parse(formatRun(run))),
      diagnostics,
    },
    text: history.length === 0 ? `${skill} has no logged runs.` : formatProfile({ ...profile, history }),
    diagnostics,
  };
}

function formatProfile(profile: Profile): string {
  const { skill, stats, trend, efficiency, capabilities } = profile;
  const amount = (value: number | null | undefined): string =>
    typeof value === "number" ? Math.round(value).toLocaleString("en") : "-";
  const titled = (rows: string[][], header: string[]): string => (rows.length === 0 ? "" : table(rows, header));
  const facts = [
    [
      "Success",
      stats.totalUses > 0 &&
        `${percent(stats.successRate)} overall, ${percent(trend.recentSuccessRate)} lately (${trend.direction})`,
    ],
    [
      "Tokens",
      stats.avgTokens !== null &&
        `${amount(stats.avgTokens)} on average, median ${amount(stats.medianTokens)}, ${amount(efficiency.recentAvgTokens)} lately (${efficiency.tokensTrend})`,
    ],
    ["Duration", stats.avgDurationSec !== null && `${amount(stats.avgDurationSec)} s on average`],
    ["Good at", capabilities.join(", ")],
    ["Best for", profile.bestFor.map(({ signature }) => `${signature.scale} ${signature.intent}`).join(", ")],
  ].filter((row): row is string[] => Boolean(row[1]));
  const breakdown = profile.breakdown.map((row) => [
    row.intent,
    row.scale,
    ...[row.success, row.partial, row.failure + row.abandoned].map(String),
    percent(row.successRate),
  ]);
  const patterns = profile.failurePatterns.map(
    ({ pattern, failureRate, sampleSize, suggestion }) =>
      `${pattern}: ${percent(failureRate)} of ${plural(sampleSize, "run")} fell short\n  ${dim(suggestion)}`,
  );
  const similar = profile.similarSkills.map((other) => [
    other.skill,
    String(other.totalUses),
    other.totalUses > 0 ? percent(other.successRate) : "-",
    amount(other.avgTokens),
  ]);
  const history = profile.history.map((run) => [
    run.ts.slice(0, 10),
    dim(run.id),
    inColor(run.status),
    amount(run.metrics.tokensUsed),
    run.signature.keywords.join(" "),
  ]);
  return paragraphs(
    `${bold(skill)}: ${formatTally(stats)}\n${indented(table(facts))}`.trimEnd(),
    block("By kind of task", titled(breakdown, ["intent", "scale", "success", "partial", "failure", "rate"])),
    block("Failure patterns", patterns.join("\n")),
    block("Similar skills", titled(similar, ["skill", "runs", "success", "tokens"])),
    block("History", titled(history, ["date", "id", "outcome", "tokens", "task"])),
  );
}
