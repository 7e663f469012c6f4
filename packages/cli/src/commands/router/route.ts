import { plural } from "@mem/core/internal";
import type { Route, RouteOptions, RouterOptions } from "@mem/router";
import type { Command } from "commander";
import { action, type Reply, wholeNumber } from "../../command.js";
import type { Context } from "../../context.js";
import { table } from "../../terminal/layout.js";
import { bold, dim, yellow } from "../../terminal/style.js";
import { block, inColor, indented, paragraphs, toJson } from "./format.js";
import { addTaskOptions, choice, type TaskOptions, taskDetails } from "./options.js";

type Choices = Pick<RouterOptions, "strategy"> & { limit?: number; drafts?: boolean; forModel?: boolean };

export function addRoute(program: Command): void {
  const command = program
    .command("route")
    .description("recommend the skill most likely to work for a task")
    .argument("<task...>", "the request, in English or Korean")
    .addOption(choice("--strategy <name>", "instead of the config's", ["learning", "memento"]))
    .option("--drafts", "also consider the draft skills that have steps")
    .option("--limit <count>", "how much of the ranking --json holds (default: 10)", wholeNumber(1));
  addTaskOptions(command, "the files that it touches, separated by commas").action(
    action<TaskOptions & Choices, [string[]]>((context, options, words) => {
      const { strategy, limit, drafts } = options;
      return routeTask(context, words.join(" "), { ...taskDetails(context, options), strategy, limit, drafts });
    }),
  );
}

export async function routeTask(context: Context, task: string, options: RouteOptions & Choices = {}): Promise<Reply> {
  const route = await context.mem.route(task, options);
  const { diagnostics } = route;
  return {
    json: toJson({ ...route, ranking: route.ranking.slice(0, options.limit ?? 10), diagnostics }),
    text: formatRoute(route),
    diagnostics,
  };
}

function formatRoute(route: Route): string {
  const { skill, confidence, band, alternative, evidence, reasons } = route;
  const [best] = route.ranking;
  if (!best) return "No skills found. Add one as .claude/skills/NAME/SKILL.md, or name its folder in router.skillDirs.";
  const similar = block(
    "Recent similar tasks",
    table(
      route.similar.map((run) => [dim(run.ts.slice(0, 10)), run.skill, inColor(run.status), run.keywords.join(" ")]),
    ),
  );
  if (skill === undefined && best.rule === 0 && evidence.similar === 0) {
    return `${bold("No good match.")} No skill's description or past runs resemble this task.`;
  }
  const unmatched = best.experience === 0.5 ? "no similar tasks yet" : "from loosely related tasks";
  const past =
    evidence.similar === 0
      ? unmatched
      : `${plural(evidence.similar, "similar task")}, ${evidence.succeeded} succeeded${evidence.failed > 0 ? ` and ${evidence.failed} fell short` : ""} with ${best.skill}`;
  const calibration = route.strategy === "learning" ? "; confidence also weighs the rival skills" : "";
  const rows = [
    ["Rule match", best.rule.toFixed(2), dim(reasons.join(", "))],
    ["Experience", best.experience.toFixed(2), dim(past)],
    ["Blend α", route.alpha.toFixed(2), dim(`the weight of experience${calibration}`)],
    ...(alternative
      ? [
          [
            "Alternative",
            alternative.score.toFixed(2),
            `${alternative.skill}${route.closeCall ? yellow(" (close call)") : ""}`,
          ],
        ]
      : []),
  ];
  const heading =
    skill === undefined
      ? `${bold("No good match.")} The nearest is ${best.skill} (confidence ${confidence.toFixed(2)}).`
      : `${bold(skill)} (confidence ${confidence.toFixed(2)}, ${band})`;
  return paragraphs(`${heading}\n${indented(table(rows))}`, similar);
}
