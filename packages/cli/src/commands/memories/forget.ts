import type { Command } from "commander";
import { action } from "../../command.js";
import { formatChanges, summarizeChanges } from "../../terminal/output.js";
import { mendIndexOn } from "./mend-index.js";

export function addForget(program: Command): void {
  program
    .command("forget")
    .description("delete a memory and its reference tracker")
    .argument("<slug>", "its slug or id")
    .option("--dry-run", "show what would be deleted")
    .action(
      action<{ dryRun?: boolean }, [string]>(async (context, { dryRun = false }, typed) => {
        const { store } = await context.memories();
        const plan = await store
          .plan([{ action: "forget", slug: typed }])
          .catch(mendIndexOn("memory_not_found", context, dryRun));
        if (!dryRun) await store.apply(plan);
        return {
          json: { slug: plan.results[0]?.slug, dry_run: dryRun, changes: summarizeChanges(plan.changes) },
          text: dryRun ? formatChanges(plan.changes) : plan.changes.map(({ path }) => `Deleted ${path}`).join("\n"),
        };
      }),
    );
}
