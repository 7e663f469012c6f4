import type { Tracker } from "@mem/refs";
import type { Command } from "commander";
import { action } from "../../command.js";
import { table } from "../../terminal/layout.js";
import { yellow } from "../../terminal/style.js";

export function addRefsList(refs: Command): void {
  refs
    .command("list")
    .description("list the trackers, the most cited first")
    .action(
      action(async (context) => {
        const { trackers, diagnostics } = await (await context.memories()).refs.list();
        const rows = trackers.map(({ references, lastReferenced = "", slug, orphaned, ruleSuggested }) => {
          const note = orphaned ? " (orphan)" : ruleSuggested ? " (could be a rule)" : "";
          return [String(references), lastReferenced, slug + yellow(note)];
        });
        const empty = diagnostics.length === 0 ? "No references yet. `mem refs record` and the hooks add them." : "";
        return {
          json: {
            trackers: trackers.map(({ orphaned, ruleSuggested, ...tracker }) => ({
              ...trackerJson(tracker),
              orphaned,
              rule_suggested: ruleSuggested,
            })),
            diagnostics,
          },
          text: rows.length === 0 ? empty : table(rows, ["References", "Last", "Memory"]),
          diagnostics,
        };
      }),
    );
}

/** A tracker under the field names of its file. */
export function trackerJson(tracker: Tracker): Record<string, unknown> {
  const { slug, path, references, lastReferenced = null, strength = null, recentReferences } = tracker;
  const referrers = recentReferences.map(({ kind, id, ...rest }) => ({ [kind]: id, ...rest }));
  return { slug, path, references, last_referenced: lastReferenced, strength, recent_references: referrers };
}
