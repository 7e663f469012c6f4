import { plural } from "@mem/core/internal";
import type { Checkup } from "@mem/sdk";
import type { Command } from "commander";
import { action, EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { wrap } from "../../terminal/layout.js";
import { columns, print } from "../../terminal/output.js";
import { confirm } from "../../terminal/prompts.js";
import { bold, dim, green, red, yellow } from "../../terminal/style.js";
import { HOOK_COMMAND } from "./machine.js";

type Finding = Checkup["findings"][number];

const MARKS = { ok: green("ok     "), warning: yellow("warning"), error: red("error  ") };

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("check the config, memories, patterns and hooks, and say how to mend what is wrong")
    .option("--clear-faults", "first forget the faults that hooks have reported in this project")
    .option("--fix", "set git up to merge mem's files, and move commands and prompts out of an older log")
    .action(action(doctor));
}

async function doctor(context: Context, options: { clearFaults?: boolean; fix?: boolean }): Promise<Reply> {
  const checkup = await context.mem.doctor({ ...options, hookCommand: HOOK_COMMAND });
  const offersFix = checkup.findings.some((finding) => finding.status !== "ok" && finding.fix.includes("--fix`"));
  const first = reply(checkup);
  if (!context.interactive || !offersFix) return first;
  print(`${first.text}\n`);
  if (!(await confirm("Run `mem doctor --fix` now?").catch(() => false))) return { ...first, text: "" };
  return reply(await context.mem.doctor({ fix: true, hookCommand: HOOK_COMMAND }));
}

function reply({ ok, findings }: Checkup): Reply {
  const count = (status: Finding["status"]): number => findings.filter((each) => each.status === status).length;
  const [errors, warnings] = [count("error"), count("warning")];
  const summary =
    errors + warnings === 0 ? "All is well." : `${plural(errors, "error")}, ${plural(warnings, "warning")}.`;
  return {
    json: { ok, findings },
    text: `${findings.map(formatFinding).join("\n")}\n\n${bold(summary)}`,
    exitCode: ok ? EXIT.done : EXIT.failed,
  };
}

function formatFinding(finding: Finding): string {
  const lead = `${MARKS[finding.status]}  ${dim(finding.check.padEnd(8))}  `;
  const indent = " ".repeat(19);
  const text = finding.status === "ok" ? finding.message : `${finding.message}\n→ ${finding.fix}`;
  return lead + wrap(text, Math.max(40, columns() - indent.length)).replaceAll("\n", `\n${indent}`);
}
