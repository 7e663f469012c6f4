import type { AutoSkill } from "@mem/skill-lifecycle";
import type { Command } from "commander";
import { action, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { table } from "../../terminal/layout.js";
import { yellow } from "../../terminal/style.js";
import { skillJson } from "./present.js";

const LONGEST_DESCRIPTION = 60;
const NOTHING = {
  all: "No skills yet. Report finished runs with `mem skills trigger`.",
  promoted: "No promoted skills yet. `mem skills drafts` shows those under evaluation.",
  draft: "No drafts. Report finished runs with `mem skills trigger`.",
};

export function addLists(parent: Command): void {
  parent
    .command("list")
    .description("list the promoted skills")
    .option("--all", "also the drafts and the archived ones")
    .action(action<{ all?: boolean }>((context, { all }) => list(context, all ? "all" : "promoted")));
  parent
    .command("drafts")
    .description("list the drafts under evaluation")
    .action(action((context) => list(context, "draft")));
}

async function list(context: Context, wanted: keyof typeof NOTHING): Promise<Reply> {
  const skills = await context.mem.skills();
  const { skills: all, diagnostics } = await skills.list();
  const shown = all.filter(({ stage }) => wanted === "all" || stage === wanted);
  const rows = shown.map((skill) => [
    skill.name,
    skill.pinned ? `${skill.stage}, pinned` : skill.stage,
    `${skill.invocationCount}${skill.stage === "draft" ? `/${skills.settings.promoteThreshold}` : ""}`,
    String(skill.failureCount),
    skill.lastUsed?.slice(0, 10) ?? "never",
    summaryOf(skill),
  ]);
  return {
    json: { [wanted === "draft" ? "drafts" : "skills"]: shown.map(skillJson), diagnostics },
    text:
      rows.length === 0
        ? NOTHING[wanted]
        : table(rows, ["name", "stage", "uses", "failures", "last used", "description"]),
    diagnostics,
  };
}

function summaryOf({ needsProcedure, description }: AutoSkill): string {
  if (needsProcedure) return yellow("needs a procedure");
  const characters = [...description];
  return characters.length > LONGEST_DESCRIPTION
    ? `${characters.slice(0, LONGEST_DESCRIPTION - 1).join("")}…`
    : description;
}
