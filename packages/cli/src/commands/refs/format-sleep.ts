import { plural } from "@mem/core/internal";
import type { MemoryPair, UpkeepAction, UpkeepPlan } from "@mem/refs";
import { wrap } from "../../terminal/layout.js";
import { columns } from "../../terminal/output.js";
import { bold, dim } from "../../terminal/style.js";

const HEADINGS: Record<UpkeepAction["action"], string> = {
  delete_orphan: "Delete orphaned trackers",
  sync_strength: "Repair the strength in trackers",
  refile: "Move to the right folder",
  strengthen: "Strengthen",
  promote: "Promote",
  demote: "Demote",
  archive: "Archive",
};

const HOW_TO_SETTLE =
  "To settle a pair, edit one or run `mem forget SLUG`. To keep both, put `coexists_with: [other-slug]` in either.";

export function describeAction(step: UpkeepAction): string {
  return "to" in step ? `${step.from} → ${step.to}, ${step.reason}` : step.reason;
}

/** The plan's sections, with what is left to the user last. Empty when there is nothing to say. */
export function formatSleep({ actions, ruleSuggestions, flagged, conflicts, nearDuplicates }: UpkeepPlan): string {
  const entry = (name: string, detail: string): string => `  ${name}\n    ${dim(detail)}`;
  const pair = ({ slugs, reason }: MemoryPair): string => entry(slugs.join("\n  and "), reason);
  const sections: [string, string[]][] = [
    ...Object.entries(HEADINGS).map(([kind, heading]): [string, string[]] => [
      heading,
      actions.filter(({ action }) => action === kind).map((step) => entry(step.slug, describeAction(step))),
    ]),
    ["Conflicts, for you to settle", conflicts.map(pair)],
    ["Near-duplicates, for you to settle", nearDuplicates.map(pair)],
    ["Worth a look", flagged.map(({ slug, reason }) => entry(slug, reason))],
    [
      "Could become rules, with `mem refs rule`",
      ruleSuggestions.map(({ slug, references }) => entry(slug, plural(references, "reference"))),
    ],
  ];
  const filled = sections.filter(([, entries]) => entries.length > 0);
  const texts = filled.map(([heading, entries]) => `${bold(heading)} (${entries.length})\n${entries.join("\n")}`);
  if (conflicts.length + nearDuplicates.length > 0) texts.push(HOW_TO_SETTLE);
  return wrap(texts.join("\n\n"), columns());
}
