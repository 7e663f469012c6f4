import { join } from "node:path";
import { CONFIG_PATH } from "@mem/core/internal";
import type { Command } from "commander";
import { action } from "../../command.js";
import { formatChanges } from "../../terminal/output.js";

export function addInit(program: Command): void {
  program
    .command("init")
    .description("make the project's config, or enable memories and add new work folders to it")
    .option("--dry-run", "show what would be written")
    .action(
      action<{ dryRun?: boolean }>(async ({ mem, project }, { dryRun = false }) => {
        const { status, workDirs, changes } = await mem.init({ dryRun });
        const lines = [
          `${{ created: "Created", updated: "Updated", unchanged: "Nothing to change in" }[status]} ${join(project.root, CONFIG_PATH)}`,
          `Work items are read from ${workDirs.join(", ")}. Run \`mem extract\` on a finished one.`,
        ];
        return {
          json: { status, root: project.root, config: CONFIG_PATH, work_dirs: workDirs, dry_run: dryRun },
          text: dryRun ? formatChanges(changes) : lines.join("\n"),
        };
      }),
    );
}
