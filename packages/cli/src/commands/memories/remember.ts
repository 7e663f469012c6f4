import { MemError, type MemoryType, maskSecrets, type When } from "@mem/core";
import type { Settlement } from "@mem/extract";
import type { Saved, SaveOptions } from "@mem/sdk";
import { type Command, Option } from "commander";
import { action, commaList, EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { formatChanges } from "../../terminal/output.js";
import { yellow } from "../../terminal/style.js";
import { formatOutcome, styleReport } from "../extract/format.js";
import { agentScope, memoryType, takesTriggers } from "./options.js";
import { formatArrival, savedJson } from "./saved.js";

interface LessonFlags {
  type?: MemoryType;
  title?: string;
  description?: string;
  tags?: string[];
  body?: string;
  when?: When;
  block?: boolean;
  triggers?: boolean;
  dryRun?: boolean;
}

interface RememberFlags extends LessonFlags {
  title: string;
  agent?: string;
  resolve?: Settlement["action"];
  with?: string;
  note?: string;
  existingNote?: string;
}

const TYPES = "core, redflag, goal, learning or idea";

function takesLesson(command: Command): Command {
  command
    .option("--description <text>", "enough detail to act on")
    .option("--tags <a,b>", "tags, separated by commas", commaList)
    .option("--body <markdown>", "the full text");
  return takesTriggers(command);
}

export function addRemember(program: Command): void {
  const resolutions = ["keep-existing", "replace", "merge", "keep-both"];
  const command = program
    .command("remember")
    .description("save one memory, unless it repeats or contradicts another")
    .requiredOption("--type <type>", TYPES, memoryType)
    .requiredOption("--title <text>", "the lesson in one line");
  takesLesson(command)
    .option("--agent <id>", "keep it for this agent only")
    .addOption(new Option("--resolve <how>", "settle a conflict or a near-duplicate").choices(resolutions))
    .option("--with <slug>", "the memory that --resolve is about (default: each conflict)")
    .option("--note <text>", "with keep-both: when the new lesson applies")
    .option("--existing-note <text>", "with keep-both: when the existing memory applies")
    .option("--dry-run", "show what would be written")
    .action(action<RememberFlags>(runRemember));
}

export function addUpdate(program: Command): void {
  const command = program
    .command("update")
    .description(
      "change a memory's words or triggers, or whether it blocks; with no option, confirm that it still holds",
    )
    .argument("<slug>", "its slug, id or title")
    .option("--type <type>", TYPES, memoryType)
    .option("--title <text>", "the lesson in one line");
  takesLesson(command)
    .option("--no-block", "only advise again")
    .option("--dry-run", "show what would be written")
    .action(
      action<LessonFlags, [string]>(async (context, { dryRun, json, ...edit }, name) => {
        const mem = await context.memories();
        const before = edit.when === undefined ? [] : (await mem.show(name)).firesOn;
        const saved = await mem.update(name, edit, { dryRun });
        const lost = before.filter((moment) => !saved.arrives?.includes(moment));
        const replaced = lost.length > 0 ? [yellow(`  That replaces its earlier trigger: ${lost.join("; ")}.`)] : [];
        const done =
          saved.status === "updated"
            ? `Updated ${saved.path}`
            : `Nothing to change in ${saved.path}. --help lists what can be.`;
        return {
          json: savedJson(saved, dryRun),
          text: [dryRun ? formatChanges(saved.changes) : done, ...formatArrival(saved), ...replaced].join("\n"),
        };
      }),
    );
}

async function runRemember(context: Context, flags: RememberFlags): Promise<Reply> {
  const { type, title, description, tags, body, agent, when, block, triggers, resolve, note, existingNote, dryRun } =
    flags;
  if (!resolve && (flags.with ?? note ?? existingNote) !== undefined) {
    throw new MemError("invalid_argument", "--with, --note and --existing-note go with --resolve.");
  }
  const mem = await context.memories();
  const lesson = { type, title, description, tags, body, scope: agentScope(agent) };
  const save = (answers: SaveOptions["resolve"]): Promise<Saved> =>
    mem.remember(lesson, { when, block, triggers, dryRun, resolve: answers });
  let saved = await save(resolve && { action: resolve, memory: flags.with, note, existingNote });
  const conflicts = saved.nearest.filter(({ relation }) => relation === "conflict");
  // The other commands of this group start faster without the extractor.
  const { formatConflict, formatNear } = await import("@mem/extract/internal");
  if (saved.question && conflicts.length > 0 && context.interactive) {
    const { askSettlements } = await import("../extract/ask-settlement.js");
    saved = await save(await askSettlements(lesson, conflicts));
  }

  const json = savedJson(saved, dryRun);
  if (saved.status === "needs_user_input") {
    const report =
      conflicts.map((conflict) => formatConflict(lesson, conflict)).join("\n\n") || (saved.question?.message ?? "");
    const advice = "Nothing was saved. Run this again with --resolve keep-existing, replace, merge or keep-both.";
    return { json, text: styleReport(`${maskSecrets(report)}\n\n${advice}`), exitCode: EXIT.needsDecision };
  }
  const twins = saved.status === "created" ? saved.nearest.filter(({ relation }) => relation === "near-duplicate") : [];
  const { status: outcome, path, originalPath } = saved;
  const result = dryRun
    ? formatChanges(saved.changes)
    : formatOutcome({ outcome, path, originalPath, title: maskSecrets(title) });
  return { json, text: [result, ...formatArrival(saved), ...twins.map((twin) => `  ${formatNear(twin)}`)].join("\n") };
}
