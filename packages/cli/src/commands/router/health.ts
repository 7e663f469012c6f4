import { percent, plural } from "@mem/core/internal";
import type { Health, OutcomeStatus, SkillHealth } from "@mem/router";
import type { Command } from "commander";
import { action, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { table, wrap } from "../../terminal/layout.js";
import { columns } from "../../terminal/output.js";
import { dim, green, red } from "../../terminal/style.js";
import { block, formatTally, inColor, paragraphs, toJson, typed } from "./format.js";

const SHOWN = 10;
const SHOWN_DEAD = 30;
const BAR_WIDTH = 10;
const MARKS: Record<OutcomeStatus, string> = { success: "✓", partial: "~", failure: "✗", abandoned: "✗", unknown: "?" };

export function addHealth(program: Command): void {
  program
    .command("health")
    .description("show which skills are used, at risk or dead, and which tasks lack one")
    .action(action(showHealth));
}

export async function showHealth(context: Context): Promise<Reply> {
  const router = await context.mem.router();
  const health = await router.health();
  await router.saveProfiles();
  const { diagnostics } = router;
  return { json: toJson({ ...health, diagnostics }), text: formatHealth(health), diagnostics };
}

function formatHealth({ overall, unknownRuns, usage, risks, dead, gaps }: Health): string {
  const unknown = unknownRuns > 0 ? dim(` Left out: ${plural(unknownRuns, "run")} of unknown outcome.`) : "";
  const deadNames = [
    ...dead.slice(0, SHOWN_DEAD),
    ...(dead.length > SHOWN_DEAD ? [`and ${dead.length - SHOWN_DEAD} more`] : []),
  ];
  const deadList = wrap(deadNames.join(", "), columns() - 2);
  if (usage.length === 0) {
    return paragraphs(
      `No outcomes yet. Record runs with \`mem log\`, or have \`mem install\` do it.${unknown}`,
      block("Skills that never ran", deadList),
    );
  }
  const none = dim("none");
  const more = (all: readonly unknown[]): string =>
    all.length > SHOWN ? dim(`\nand ${all.length - SHOWN} more; --json has them all`) : "";
  const gapRows = gaps
    .slice(0, SHOWN)
    .map((gap) => [gap.description, dim(`${plural(gap.runs, "run")}, confidence ${gap.confidence.toFixed(2)}`)]);
  return paragraphs(
    `${formatTally(overall)} of ${plural(usage.length, "skill")}, ${percent(overall.successRate)} successful.${unknown}`,
    block(
      "Usage ranking",
      table(usage.slice(0, SHOWN).map(usageRow), ["skill", "runs", "success", "last runs", "trend"]) + more(usage),
    ),
    block(
      "Risk watch",
      table(risks.slice(0, SHOWN).map(({ skill, reason }) => [red(skill), reason])) + more(risks) || none,
    ),
    block("Dead skills", deadList || none),
    block("Coverage gaps", table(gapRows) + more(gaps) || none),
    risks[0] && dim(`To see why: mem reflect ${typed(risks[0].skill)}`),
  );
}

function usageRow({ skill, totalUses, successRate, recent, trend }: SkillHealth): string[] {
  const filled = Math.round(successRate * BAR_WIDTH);
  return [
    skill,
    String(totalUses),
    `${green("█".repeat(filled))}${dim("░".repeat(BAR_WIDTH - filled))} ${percent(successRate)}`,
    recent.map((status) => inColor(status, MARKS[status])).join(""),
    { improving: green, declining: red, stable: dim }[trend.direction](trend.direction),
  ];
}
