import type { Command } from "commander";
import { action } from "../../command.js";
import { toSnakeCase } from "../../snake-case.js";
import { formatChanges, summarizeChanges } from "../../terminal/output.js";
import { yellow } from "../../terminal/style.js";
import { formatSideEffects } from "./saved.js";

export function addForget(program: Command): void {
  program
    .command("forget")
    .description("delete a memory and its reference tracker")
    .argument("<slug>", "its slug, id or title")
    .option("--dry-run", "show what would be deleted")
    .action(
      action<{ dryRun?: boolean }, [string]>(async (context, { dryRun = false }, name) => {
        const forgotten = await (await context.memories()).forget(name, { dryRun });
        const { slug, changes, droppedBlocks, remaining } = forgotten;
        const done = [...changes.map(({ path }) => `Deleted ${path}`), ...formatSideEffects(forgotten)];
        const others = remaining.map((other) =>
          yellow(`  ${other.path} still applies. To delete it too: mem forget ${other.slug}`),
        );
        return {
          json: toSnakeCase({ slug, dryRun, changes: summarizeChanges(changes), droppedBlocks, remaining }),
          text: [...(dryRun ? [formatChanges(changes)] : done), ...others].join("\n"),
        };
      }),
    );
}
