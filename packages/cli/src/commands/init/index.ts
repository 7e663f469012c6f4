import { join } from "node:path";
import { CONFIG_PATH, messageOf } from "@mem/core/internal";
import type { Command } from "commander";
import { action, EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { toSnakeCase } from "../../snake-case.js";
import { table } from "../../terminal/layout.js";
import { formatChanges, formatDiagnostic, print, printAside } from "../../terminal/output.js";
import { choose, confirm } from "../../terminal/prompts.js";
import { bold, dim, red } from "../../terminal/style.js";
import { firstSteps, type Step } from "./first-steps.js";

const OFFER = [
  { id: "all", label: "Do it all" },
  { id: "some", label: "Choose which" },
  { id: "none", label: "Not now" },
] as const;

export function register(program: Command): void {
  program
    .command("init")
    .description("make the project's config, and offer to take in the rules and lessons that it already has")
    .option("--dry-run", "show what would be written")
    .action(action(init));
}

async function init(context: Context, { dryRun = false }: { dryRun?: boolean }): Promise<Reply> {
  const { root } = context.project;
  const { status, workDirs, changes, found } = await context.mem.init({ dryRun });
  const steps = await firstSteps(context, found);
  const json = {
    ...{ status, root, config: CONFIG_PATH, work_dirs: workDirs, dry_run: dryRun },
    found: toSnakeCase(found),
    next: steps.map(({ command }) => command),
  };
  if (dryRun) return { json, text: formatChanges(changes) };

  const gitFiles = changes.map(({ path }) => path).filter((path) => path !== CONFIG_PATH);
  const verb = status === "created" ? "Created" : changes.length > gitFiles.length ? "Updated" : "Nothing to change in";
  const merging = `\nAdded lines to ${gitFiles.join(" and ")}, so that branches merge. Commit them.`;
  const done = `${verb} ${join(root, CONFIG_PATH)}${gitFiles.length > 0 ? merging : ""}`;
  const text = `${done}\n\n${bold("Next")}\n${table(steps.map(({ command, purpose }) => [`  ${command}`, dim(purpose)]))}`;
  const offered = steps.filter(({ run }) => run);
  if (!context.interactive || offered.length === 0) return { json, text };

  print(`${text}\n`);
  const answer = await choose("Take this in now? Nothing will block until you say so.", OFFER).catch(() => "none");
  let hasFailed = false;
  for (const step of answer === "none" ? [] : offered) {
    // Cancelling only ends the questions: the config and the earlier steps are already written.
    const isWanted = answer === "all" || (await confirm(`${step.command}?`, true).catch(() => undefined));
    if (isWanted === undefined) break;
    if (isWanted && !(await runStep(step))) hasFailed = true;
  }
  return { json, text: "", exitCode: hasFailed ? EXIT.failed : EXIT.done };
}

/** One step that fails does not keep the others from running. */
async function runStep({ command, run }: Step): Promise<boolean> {
  print(bold(`\n$ ${command}`));
  try {
    const { text = "", diagnostics = [] } = (await run?.()) ?? {};
    print(text);
    for (const diagnostic of diagnostics) printAside(formatDiagnostic(diagnostic));
    return true;
  } catch (error) {
    printAside(`${red("error")} ${messageOf(error)}`);
    return false;
  }
}
