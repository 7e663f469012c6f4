import { basename } from "node:path";
import { MemError } from "@mem/core";
import { applyChanges } from "@mem/core/internal";
import { createFsStorage } from "@mem/fs-store";
import type { StoreKind } from "@mem/triggers";
import { findTriggerStores, planTriggerStore, storeLocations } from "@mem/triggers/internal";
import type { Command } from "commander";
import { action } from "../../command.js";
import { dim } from "../../terminal/style.js";
import { placesOf, shownPath, storeOption } from "./load.js";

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
        const places = { ...placesOf(context), cwd: context.project.root };
        const { stores } = await findTriggerStores({ open: createFsStorage, ...places });
        const location = [...stores, ...storeLocations(places)].find((place) => place.kind === kind);
        if (!location) {
          const lacking = kind === "worktree" ? "The project has no folder above it" : "HOME is not set";
          throw new MemError("invalid_argument", `${lacking}, so there can be no ${kind} store. Choose another kind.`);
        }
        const storage = createFsStorage({ root: location.root });
        const changes = await planTriggerStore({ storage, location, projectName: basename(context.project.mainRoot) });
        if (!dryRun) await applyChanges(storage, changes);
        const dir = shownPath(context, location.dir);
        const made = `Made the ${kind} store in ${dir}. Each Markdown file in it is one memory:\n\n${dim(SAMPLE)}\n\nCheck it with \`mem triggers test\`, and connect your agent with \`mem install\`.`;
        const isNew = changes.length > 0;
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
