import type { RuleOptions } from "@mem/refs";
import { type Command, Option } from "commander";
import { action } from "../../command.js";
import { formatChanges, summarizeChanges } from "../../terminal/output.js";

interface Options extends Pick<RuleOptions, "host" | "force"> {
  path?: string[];
  dryRun?: boolean;
}

export function addRule(refs: Command): void {
  const globs = (glob: string, earlier: string[] = []): string[] => [...earlier, glob];
  refs
    .command("rule")
    .description("write a much-cited memory as a permanent rule")
    .argument("<slug>", "its slug or id")
    .addOption(new Option("--host <host>", "whose rule to write").choices(["claude", "cursor"]).makeOptionMandatory())
    .option("--path <glob>", "apply the rule only to these files; may be repeated", globs)
    .option("--force", "write it even if the memory is not flagged")
    .option("--dry-run", "show what would be written")
    .action(
      action<Options, [string]>(async (context, { host, force, path: paths, dryRun = false }, slug) => {
        const plan = await (await context.memories()).refs.writeRule(slug, { host, force, paths, dryRun });
        const done = plan.changes.length === 0 ? `${plan.path} is up to date.` : `Wrote ${plan.path}`;
        return {
          json: { slug: plan.slug, path: plan.path, dry_run: dryRun, changes: summarizeChanges(plan.changes) },
          text: dryRun ? formatChanges(plan.changes) : done,
        };
      }),
    );
}
