import type { Saved } from "@mem/sdk";
import { toSnakeCase } from "../../snake-case.js";
import { summarizeChanges } from "../../terminal/output.js";
import { yellow } from "../../terminal/style.js";

type SideEffects = Pick<Saved, "droppedBlocks" | "archived">;

/** The side effects are left out when there are none, so that they stand out when there are. */
export function savedJson({ droppedBlocks, archived, masked, ...saved }: Saved, dryRun = false): unknown {
  const effects = Object.entries({ droppedBlocks, archived, masked }).filter(([, { length }]) => length > 0);
  return toSnakeCase({
    ...saved,
    slug: saved.slug ?? null,
    conflicts: saved.nearest.filter(({ relation }) => relation === "conflict"),
    ...Object.fromEntries(effects),
    dryRun,
    changes: summarizeChanges(saved.changes),
  });
}

export function formatArrival({ arrives, masked, ...effects }: Saved): string[] {
  return [
    ...(arrives ? [`  ${arrives.replace("a `when`", "--when")}`] : []),
    ...(masked.length > 0 ? [yellow(`  A secret was masked in its ${masked.join(" and ")}.`)] : []),
    ...formatSideEffects(effects),
  ];
}

export function formatSideEffects({
  droppedBlocks,
  archived = [],
}: Partial<SideEffects> & Pick<SideEffects, "droppedBlocks">): string[] {
  return [
    ...droppedBlocks.map(({ title }) => yellow(`  Dropped a block: "${title}" no longer refuses any call.`)),
    ...archived.map(({ slug, path }) => `  Archived ${path} with it. \`mem restore ${slug}\` brings it back.`),
  ];
}
