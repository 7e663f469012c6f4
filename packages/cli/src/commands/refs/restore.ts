import type { MemoryType } from "@mem/core";

import type { Command } from "commander";
import { action } from "../../command.js";
import { formatChanges, summarizeChanges } from "../../terminal/output.js";

import { memoryType } from "../memories/options.js";

export function addRestore(program: Command): void {
  program
    .command("restore")
    .description("bring back an archived memory")
    .argument("<slug>", "its slug or id")
    .option("--type <type>", "its new type (default: the one it had)", memoryType)
    .option("--dry-run", "show what would change")
    .action(
      action<{ type?: MemoryType; dryRun?: boolean }, [string]>(async (context, options, typed) => {
        const { dryRun = false } = options;
        const plan = await (await context.memories()).restore(typed, { type: options.type, dryRun });
        const { slug, type, path } = plan.memory;
        return {
          json: { slug, type, path, dry_run: dryRun, changes: summarizeChanges(plan.changes) },
          text: dryRun ? formatChanges(plan.changes) : `Restored ${path}`,
        };
      }),
    );
}
