import type { Imported, ImportOptions, RuleEntry } from "@mem/sdk";
import { type Command, Option } from "commander";
import { action, EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { readJsonInput } from "../../read-input.js";
import { wrap } from "../../terminal/layout.js";
import { columns, print } from "../../terminal/output.js";
import { confirm } from "../../terminal/prompts.js";
import { type Agent, askOption, modelFromAsk } from "../ask-option.js";
import { formatImported, importedJson, type Outcome } from "./format.js";

interface Flags {
  rules?: string;
  ask?: Agent;
  yolo?: boolean;
  dryRun?: boolean;
}

export function register(program: Command): void {
  program
    .command("import")
    .description("make a memory of each rule in AGENTS.md, CLAUDE.md and the like, and keep them in step")
    .argument("[paths...]", "Markdown files or folders (default: the project's rule files)")
    .addOption(
      new Option("--rules <file>", "a model's conditions, as JSON: [{ file, from, to, when }]").conflicts("ask"),
    )
    .addOption(askOption())
    .option("--yolo", "save without asking; no block is ever set")
    .option("--dry-run", "show the plan and change nothing")
    .action(action<Flags, [string[]]>(runImport));
}

export async function runImport(context: Context, flags: Flags, paths: string[] = []): Promise<Reply> {
  const { yolo = false, dryRun = false } = flags;
  const mem = await context.memories();
  const rules = flags.rules === undefined ? undefined : ((await readJsonInput(context, flags.rules)) as RuleEntry[]);
  // A model's answer would be lost where nothing can be saved or shown.
  const model = yolo || dryRun || context.interactive ? modelFromAsk(flags.ask, context) : undefined;
  const options: ImportOptions = { paths, rules, model };
  if (yolo && !dryRun) return reply(await mem.import(options), "applied");

  const planned = await mem.import({ ...options, dryRun: true });
  if (dryRun) return reply(planned, "planned");
  const hasNews = planned.removed.length > 0 || planned.memories.some(({ status }) => status !== "unchanged");
  if (hasNews && !context.interactive) return reply(planned, "needs_user_input");
  if (hasNews) {
    print(wrap(`${formatImported(planned, "asking")}\n`, columns()));
    if (!(await confirm("Save these?", true))) return { json: undefined, text: "Nothing was changed." };
  }
  const { rejected, diagnostics } = planned;
  return reply({ ...(await mem.import({ paths, rules: planned.rules })), rejected, diagnostics }, "applied", hasNews);
}

function reply(imported: Imported, status: Exclude<Outcome, "asking">, wasShown = false): Reply {
  return {
    json: { status, ...importedJson(imported) },
    text: wrap(formatImported(imported, status, wasShown), columns()),
    diagnostics: imported.diagnostics,
    exitCode: status === "needs_user_input" ? EXIT.needsDecision : EXIT.done,
  };
}
