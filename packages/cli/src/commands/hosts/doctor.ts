import type { Checkup } from "@mem/sdk";
import type { Command } from "commander";
import { action, EXIT } from "../../command.js";

import { plural, wrap } from "../../terminal/layout.js";
import { columns } from "../../terminal/output.js";
import { bold, dim, green, red, yellow } from "../../terminal/style.js";
import { HOOK_COMMAND } from "./machine.js";

type Finding = Checkup["findings"][number];

const MARKS = { ok: green("ok     "), warning: yellow("warning"), error: red("error  ") };

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("check the config, memories, patterns and hooks, and say how to mend what is wrong")
    .option("--clear-faults", "first forget the faults that hooks have reported in this project")
    .action(
      action<{ clearFaults?: boolean }>(async (context, options) => {
        const { ok, findings } = await context.mem.doctor({
          clearFaults: options.clearFaults,
          hookCommand: HOOK_COMMAND,
        });
        const count = (status: Finding["status"]): number => findings.filter((each) => each.status === status).length;
        const [errors, warnings] = [count("error"), count("warning")];
        const summary =
          errors + warnings === 0 ? "All is well." : `${plural(errors, "error")}, ${plural(warnings, "warning")}.`;
        return {
          json: { ok, findings },
          text: `${findings.map(formatFinding).join("\n")}\n\n${bold(summary)}`,
          exitCode: ok ? EXIT.done : EXIT.failed,
        };
      }),
    );
}

function formatFinding(finding: Finding): string {
  const lead = `${MARKS[finding.status]}  ${dim(finding.check.padEnd(8))}  `;
  const indent = " ".repeat(19);
  const text = finding.status === "ok" ? finding.message : `${finding.message}\n→ ${finding.fix}`;
  return lead + wrap(text, Math.max(40, columns() - indent.length)).replaceAll("\n", `\n${indent}`);
}
