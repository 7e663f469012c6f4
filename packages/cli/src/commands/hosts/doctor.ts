import { MemError } from "@mem/core";
import { messageOf } from "@mem/core/internal";
import { clearFaults, readActivity } from "@mem/hooks/internal";
import type { Command } from "commander";
import { action, EXIT } from "../../command.js";
import type { Context } from "../../context.js";
import { plural, wrap } from "../../terminal/layout.js";
import { columns } from "../../terminal/output.js";
import { bold, dim, green, red, yellow } from "../../terminal/style.js";
import { type Finding, failure, ok } from "./checks/finding.js";
import { checkFaults, checkHooks, checkUserFolders } from "./checks/hook-checks.js";
import { checkConfig, checkMemories, checkTriggers } from "./checks/project-checks.js";
import { checkSkills } from "./checks/skill-checks.js";
import { openState } from "./machine.js";

const CHECKS: Readonly<Record<string, (context: Context) => Promise<Finding[]>>> = {
  config: checkConfig,
  memories: checkMemories,
  triggers: checkTriggers,
  skills: checkSkills,
  hooks: checkHooks,
  folders: checkUserFolders,
  faults: checkFaults,
  activity: describeActivity,
};
const MARKS = { ok: green("ok     "), warning: yellow("warning"), error: red("error  ") };
const SHOWN_OVERRIDES = 3;

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("check the config, memories, patterns and hooks, and say how to mend what is wrong")
    .option("--clear-faults", "first forget the faults that hooks have reported in this project")
    .action(
      action<{ clearFaults?: boolean }>(async (context, options) => {
        if (options.clearFaults) await clearFaults({ state: openState(context), mainRoot: context.project.mainRoot });
        const findings: (Finding & { check: string })[] = [];
        for (const [check, run] of Object.entries(CHECKS)) {
          findings.push(...(await run(context).catch(unfinished)).map((finding) => ({ check, ...finding })));
        }
        const count = (status: Finding["status"]): number => findings.filter((each) => each.status === status).length;
        const [errors, warnings] = [count("error"), count("warning")];
        const summary =
          errors + warnings === 0 ? "All is well." : `${plural(errors, "error")}, ${plural(warnings, "warning")}.`;
        return {
          json: { ok: errors === 0, findings },
          text: `${findings.map(formatFinding).join("\n")}\n\n${bold(summary)}`,
          exitCode: errors === 0 ? EXIT.done : EXIT.failed,
        };
      }),
    );
}

async function describeActivity(context: Context): Promise<Finding[]> {
  const { triggers, overrides } = await readActivity({ state: openState(context), mainRoot: context.project.mainRoot });
  if (triggers.length === 0) return [];
  const total = (key: "fired" | "blocked" | "overridden"): number => triggers.reduce((sum, each) => sum + each[key], 0);
  return [
    ok(
      `Memories fired ${plural(total("fired"), "time")}, blocked ${plural(total("blocked"), "call")}, and had ${plural(total("overridden"), "override")}.`,
    ),
    ...overrides.slice(-SHOWN_OVERRIDES).map(({ name, reason }) => ok(`${name} was overridden: ${reason}`)),
  ];
}

/** One check that cannot run does not stop the others. */
function unfinished(error: unknown): Finding[] {
  const code = MemError.is(error) ? error.code : "unexpected";
  return [failure(code, messageOf(error), "Mend that, then run `mem doctor` again.")];
}

function formatFinding(finding: Finding & { check: string }): string {
  const lead = `${MARKS[finding.status]}  ${dim(finding.check.padEnd(8))}  `;
  const indent = " ".repeat(19);
  const text = finding.status === "ok" ? finding.message : `${finding.message}\n→ ${finding.fix}`;
  return lead + wrap(text, Math.max(40, columns() - indent.length)).replaceAll("\n", `\n${indent}`);
}
