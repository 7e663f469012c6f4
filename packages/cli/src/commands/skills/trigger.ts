import { MemError } from "@mem/core";
import { messageOf } from "@mem/core/internal";
import { parseCompletion, parseDirective } from "@mem/skill-lifecycle";
import type { Command } from "commander";
import { action, EXIT } from "../../command.js";
import { readJsonInput } from "../../read-input.js";
import { printJson } from "../../terminal/output.js";
import { procedureHint, publicationLines, reportJson } from "./present.js";

const EXAMPLE = `
Example:
  echo '{"completion_status": "success", "tool_calls": 7, "session_id": "s1",
         "transcript_summary": "Draft the release notes"}' | mem skills trigger

Other fields: run_id, multi_domain, has_error_recovery, manual_trigger, skill_name, tags,
description, steps, pitfalls. tool_calls may also list the calls: [{"name", "input", "error"}].`;

export function addTrigger(skills: Command): void {
  // With --json, the command's common wrapper already prints errors as JSON.
  const printError = (error: string, code: string): void => {
    if (!process.argv.includes("--json")) printJson({ error, code });
  };
  skills
    .command("trigger")
    .description("report a finished run, given as JSON, and print one JSON reply")
    .argument("[file]", "the completion's file, or - for standard input", "-")
    .addHelpText("after", EXAMPLE)
    .exitOverride((error) => {
      if (error.exitCode !== 0) printError(error.message, "invalid_argument");
      throw error;
    })
    .action(
      action<object, [string]>(async (context, _options, file) => {
        try {
          const completion = parseCompletion(await readJsonInput(context, file));
          printJson(reportJson(await (await context.mem.skills()).report(completion)));
          return undefined;
        } catch (error) {
          printError(messageOf(error), MemError.is(error) ? error.code : "unexpected");
          throw error;
        }
      }),
    );

  skills
    .command("extract")
    .description("draft a skill from the last successful run, whatever its score")
    .argument("[name]", 'a name for it, or a directive such as "#skill: force"')
    .action(
      action<object, [string | undefined]>(async (context, _options, name) => {
        const directive =
          name === undefined
            ? {}
            : (parseDirective(name) ?? parseDirective(`#skill: ${name.trim().replace(/\s+/g, "-")}`));
        const report = await (await context.mem.skills()).extractLast(directive ?? { name });
        return {
          json: reportJson(report),
          text: [report.reason, ...publicationLines(report.publications), ...procedureHint(report.skill)].join("\n"),
          diagnostics: report.diagnostics,
          exitCode: report.code === "queue_full" ? EXIT.failed : EXIT.done,
        };
      }),
    );
}
