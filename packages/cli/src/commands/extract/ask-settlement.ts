import type { NearMemory, Settlement } from "@mem/extract";
import { formatConflict, RESOLUTIONS } from "@mem/extract/internal";
import { print } from "../../terminal/output.js";
import { askText, choose } from "../../terminal/prompts.js";
import { styleReport } from "./format.js";

/** Asks about each conflict in turn. Keeping an existing memory discards the lesson, which ends the matter. */
export async function askSettlements(
  lesson: { title: string; description?: string },
  conflicts: readonly NearMemory[],
): Promise<Settlement[]> {
  const settlements: Settlement[] = [];
  for (const conflict of conflicts) {
    // The prompt lists the options itself.
    print(`\n${styleReport(formatConflict(lesson, conflict, { withOptions: false }))}`);
    const settlement: Settlement = {
      action: await choose("How do you want to settle this?", RESOLUTIONS),
      memory: conflict.slug,
    };
    if (settlement.action === "keep-existing") return [settlement];
    if (settlement.action === "keep-both") {
      settlement.note = (await askText("When does the new lesson apply?")) || undefined;
      settlement.existingNote = (await askText("When does the existing memory apply?")) || undefined;
    }
    settlements.push(settlement);
  }
  return settlements;
}
