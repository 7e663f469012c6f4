import { MemError } from "@mem/core";
import { createReferenceTracker, type ReferenceSource } from "@mem/refs";
import { type Command, Option } from "commander";
import { action, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { plural } from "../../terminal/layout.js";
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

/** `mem refs record`. */
export async function recordReference(context: Context, slug: string, source: ReferenceSource): Promise<Reply> {
  const { config } = await context.memories();
  const result = await createReferenceTracker({ storage: context.storage, config }).record(slug, source);
  if (result.status === "disabled")
    return { json: result, text: "Nothing was recorded: cruxMemories.referenceTracking.enabled is false." };
  const { status, memory, tracker, indicator, ruleSuggested } = result;
  const threshold = config.cruxMemories.referenceTracking.promotionToRuleThreshold;
  const advice = [
    "",
    yellow(`⚡ Memory "${memory.title}" has been referenced ${tracker.references} times`),
    `   (threshold: ${threshold}).`,
    "   Consider promoting it to a permanent rule in .cursor/rules/ or .claude/rules/:",
    `   mem refs rule ${memory.slug} --host cursor|claude`,
  ];
  const lines = [`Recorded ${memory.slug}: ${plural(tracker.references, "reference")}.`, indicator ?? []];
  return {
    json: { status, ...trackerJson(tracker), indicator: indicator ?? null, rule_suggested: ruleSuggested },
    text: [...lines, ruleSuggested ? advice : []].flat().join("\n"),
  };
}
