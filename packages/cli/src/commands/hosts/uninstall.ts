import type { Host } from "@mem/hooks";
import { LAYOUTS } from "@mem/hooks/internal";
import type { Command } from "commander";
import { action } from "../../command.js";
import { formatChanges, summarizeChanges } from "../../terminal/output.js";
import { hostOption, openInstaller } from "./machine.js";

export function addUninstall(program: Command): void {
  program
    .command("uninstall")
    .description("remove mem's hooks, MCP server and agent skills from this project; memories stay")
    .addOption(hostOption())
    .option("--dry-run", "show which files would change")
    .action(
      action<{ host: Host; dryRun?: boolean }>(async (context, { host, dryRun = false }) => {
        const installer = openInstaller(context);
        const plan = await installer.planUninstall({ host });
        if (!dryRun) await installer.apply(plan);
        const { changes, diagnostics } = plan;
        const done = changes.map(
          ({ action, path }) => `${action === "delete" ? "Deleted" : "Removed mem from"} ${path}`,
        );
        return {
          json: { host, dry_run: dryRun, changes: summarizeChanges(changes), diagnostics },
          text: dryRun
            ? formatChanges(changes)
            : done.join("\n") || `mem is not installed for ${LAYOUTS[host].name} here.`,
          diagnostics,
        };
      }),
    );
}
