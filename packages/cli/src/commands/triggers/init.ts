import type { StoreKind } from "@mem/triggers";
import type { Command } from "commander";
import { action } from "../../command.js";
import { dim } from "../../terminal/style.js";
import { shownPath, storeOption } from "./load.js";

const SAMPLE = String.raw`  ---
  description: Never force-push
  events: PreToolUse
  trigger_pretool: Bash:git\s+push\b.*--force(?!-with-lease)
  inject: full
  examples_fire: Bash: git push --force
  ---
  Use --force-with-lease, which keeps a teammate's commits.`;

export function addInit(triggers: Command): void {
  triggers
    .command("init")
    .description("make a store for trigger memories")
    .addOption(
      storeOption(
        "local is in the project, worktree in the folder above it, global in your home for this project, shared for all",
      ).default("local"),
    )
    .option("--dry-run", "show what would be made")
    .action(
      action<{ store: StoreKind; dryRun?: boolean }>(async (context, { store: kind, dryRun = false }) => {
        const { isNew, ...location } = await context.mem.triggers.createStore({ store: kind, dryRun });
        const dir = shownPath(context, location.dir);
        const made = `Made the ${kind} store in ${dir}. Each Markdown file in it is one memory:\n\n${dim(SAMPLE)}\n\nCheck it with \`mem triggers test\`, and connect your agent with \`mem install\`.`;

        return {
          json: { store: kind, dir: location.dir, created: isNew && !dryRun, dry_run: dryRun },
          text: !isNew
            ? `The ${kind} store is already in ${dir}.`
            : dryRun
              ? `Would make the ${kind} store in ${dir}`
              : made,
        };
      }),
    );
}
