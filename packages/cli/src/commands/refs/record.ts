import { MemError } from "@mem/core";
import { plural } from "@mem/core/internal";
import type { RecordResult, ReferenceSource } from "@mem/refs";
import { type Command, Option } from "commander";
import { action, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { yellow } from "../../terminal/style.js";
import { trackerJson } from "./list.js";

export function addRecord(refs: Command): void {
  refs
    .command("record")
    .description("count one use of a memory")
    .argument("<slug>", "its slug, id or file")
    .option("--conversation <id>", "the conversation that used it")
    .addOption(new Option("--work <id>", "the work item that used it").conflicts("conversation"))
    .option("--context <text>", "how it was used")
    .action(
      action<ReferenceSource, [string]>((context, source, slug) => {
        if (source.conversation === undefined && source.work === undefined)
          throw new MemError("invalid_argument", "Say who used the memory, with --conversation ID or --work ID.");
        return recordReference(context, slug, source);
      }),
    );
}

export function recordJson(result: RecordResult): unknown {
  if (result.status === "disabled") return result;
  const { status, tracker, indicator = null, ruleSuggested } = result;
  return { status, ...trackerJson(tracker), indicator, rule_suggested: ruleSuggested };
}

async function whyNot(context: Context): Promise<string> {
  const { enabled } = (await context.config()).cruxMemories.referenceTracking;
  return enabled ? "a personal lesson has no tracker" : "cruxMemories.referenceTracking.enabled is false";
}

async function recordReference(context: Context, slug: string, source: ReferenceSource): Promise<Reply> {
  const result = await (await context.memories()).refs.record(slug, source);
  const json = recordJson(result);
  if (result.status === "disabled") return { json, text: `Nothing was recorded: ${await whyNot(context)}.` };
  const { memory, tracker, indicator, ruleSuggested } = result;
  const threshold = (await context.config()).cruxMemories.referenceTracking.promotionToRuleThreshold;
  const advice = [
    "",
    yellow(`⚡ Memory "${memory.title}" has been referenced ${tracker.references} times`),
    `   (threshold: ${threshold}).`,
    "   Consider promoting it to a permanent rule in .cursor/rules/ or .claude/rules/:",
    `   mem refs rule ${memory.slug} --host cursor|claude`,
  ];
  const lines = [`Recorded ${memory.slug}: ${plural(tracker.references, "reference")}.`, indicator ?? []];
  return {
    json,
    text: [...lines, ruleSuggested ? advice : []].flat().join("\n"),
  };
}
