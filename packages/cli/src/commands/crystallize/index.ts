import { type Command, Option } from "commander";
import { action, commaList } from "../../command.js";
import { readJsonInput } from "../../read-input.js";
import { askOption } from "../ask-option.js";
import { storeOption } from "../triggers/load.js";
import { addClusterChoice, addExample } from "./choices.js";
import { runDiscover, runLintOnFile, runStaleness, runWrite } from "./steps.js";
import { type Flags, runCrystallize } from "./workflow.js";

interface WriteFlags {
  store?: string;
  force?: boolean;
  forceOnly?: string[];
  dryRun?: boolean;
}

export function register(program: Command): void {
  const crystallize = program
    .command("crystallize")
    .description("turn Claude Code's auto-memory notes into memories that fire")
    .addOption(storeOption("the store to write to or check"))
    .option("--source <folders>", "read these auto-memory folders, by hash or branch", commaList)
    .option("--unlisted", "also read notes that MEMORY.md does not list")
    .addOption(
      new Option("--drift <choice>", "what to do when sources changed").choices(["rederive", "continue", "abort"]),
    )
    .option("--example <name=phrase>", "a prompt that should fire this note; repeatable", addExample)
    .option(
      "--cluster <[member=]choice>",
      "merge[:name], keep-all, keep-one:name or skip; repeatable",
      addClusterChoice,
    )
    .option("--skip <names>", "leave these notes out", commaList)
    .option("--block <names>", "let these memories deny the calls that they match", commaList)
    .addOption(askOption("say when each note applies"))
    .option("-y, --yes", "accept the preview and any lint warnings")
    .option("--yolo", "--yes, and the default answer to every question; never blocks")
    .option("--dry-run", "print the manifest and write nothing")
    .action(action<Flags>(runCrystallize));

  crystallize
    .command("discover")
    .description("find this repository's auto-memory folders and trigger stores")
    .action(action(runDiscover));

  crystallize
    .command("staleness")
    .description("compare a store's memories with their sources; exits 1 on drift or orphans")
    .addOption(storeOption("the store to check (default: the first)"))
    .action(action<{ store?: string }>(runStaleness));

  crystallize
    .command("lint")
    .description("check the triggers of a manifest; exits 1 on errors")
    .argument("[manifest]", "a JSON file, or - for standard input", "-")
    .action(action<object, [string]>((context, _, source) => runLintOnFile(context, source)));

  crystallize
    .command("write")
    .description("write the memories of a manifest, unless it has lint errors")
    .argument("[manifest]", "a JSON file, or - for standard input", "-")
    .addOption(storeOption("the store to write to (default: the first)"))
    .option("--force", "replace every memory that exists")
    .option("--force-only <names>", "replace only these", commaList)
    .option("--dry-run", "show what would be written")
    .action(
      action<WriteFlags, [string]>(async (context, { store, force, forceOnly, dryRun }, source) =>
        runWrite(context, await readJsonInput(context, source), { store, force: forceOnly ?? force, dryRun }),
      ),
    );

  // The options of the whole workflow do not apply to a single step.
  for (const step of crystallize.commands) {
    step.configureHelp({
      showGlobalOptions: true,
      visibleGlobalOptions: () => program.options.filter((o) => o.long === "--json"),
    });
  }
}
