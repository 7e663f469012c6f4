import { plural } from "@mem/core/internal";
import type { CompletionStatus } from "@mem/skill-lifecycle";
import { type Command, Option } from "commander";
import { action } from "../../command.js";
import { demotionHint, procedureHint, publicationLines, skillJson } from "./present.js";

export function addInvoke(parent: Command): void {
  parent
    .command("invoke")
    .description("record a use of a skill; enough successes promote a draft")
    .argument("<name>", "its name, with or without the hash")
    .addOption(
      new Option("--status <status>", "how it went").choices(["success", "failed", "timeout"]).default("success"),
    )
    .option("--run-id <id>", "uses with the same id count once")
    .action(
      action<{ status: CompletionStatus; runId?: string }, [string]>(async (context, { status, runId }, name) => {
        const skills = await context.mem.skills();
        const { skill, counted, promoted, publications, demotionProposal } = await skills.invoke(name, {
          status,
          runId,
        });
        const progress =
          skill.stage === "draft"
            ? `${skill.invocationCount} of ${skills.settings.promoteThreshold} successes towards promotion`
            : plural(skill.invocationCount, "success", "successes");
        const event = counted
          ? `Recorded a ${status === "success" ? "use" : "failure"} of`
          : "This run was already counted for";
        const lines = [
          `${event} ${skill.name}: ${progress}.`,
          ...(promoted ? [`Promoted to ${skill.path}`, ...procedureHint(skill)] : []),
          ...publicationLines(publications),
          ...demotionHint(skill.name, demotionProposal),
        ];
        return {
          json: {
            skill_name: skill.name,
            ...skillJson(skill),
            counted,
            promoted,
            publications,
            demotion_proposal: demotionProposal,
          },
          text: lines.join("\n"),
        };
      }),
    );
}
