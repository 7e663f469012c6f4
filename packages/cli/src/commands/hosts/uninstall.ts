import type { Host } from "@mem/hooks";
import { LAYOUTS } from "@mem/hooks/internal";
import { planUninstall } from "@mem/sdk/internal";
import type { Command } from "commander";
import { action } from "../../command.js";
import { summarizeChanges } from "../../terminal/output.js";
import { diffOf, formatDryRun, HOOK_COMMAND, hostOption } from "./machine.js";

export function addUninstall(program: Command): void {
  program
    .command("uninstall")
    .description("remove mem's hooks, MCP server and agent skills from this project; memories stay")
    .addOption(hostOption("the coding agent").makeOptionMandatory())
    .option("--user", "remove them from your settings for all projects")
    .option("--dry-run", "show the diff, and change nothing")
    .action(
      action<{ host: Host; user?: boolean; dryRun?: boolean }>(async (context, { host, user, dryRun = false }) => {
        const { changes, diagnostics, apply } = await planUninstall(context, { host, user, command: HOOK_COMMAND });
        if (!dryRun) await apply();
        const done = changes.map(
          ({ action, path }) => `${action === "delete" ? "Deleted" : "Removed mem from"} ${path}`,
        );
        const absent = `mem is not installed for ${LAYOUTS[host].name} ${user ? "in your own settings" : "here"}.`;
        return {
          json: {
            host,
            dry_run: dryRun,
            changes: summarizeChanges(changes),
            diff: dryRun ? diffOf(changes) : undefined,
            diagnostics,
          },
          text: dryRun ? formatDryRun(changes) : done.join("\n") || (diagnostics.length > 0 ? "" : absent),
          diagnostics,
        };
      }),
    );
}
