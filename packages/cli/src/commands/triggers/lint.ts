import { join } from "node:path";
import { applyChanges, plural } from "@mem/core/internal";
import type { TriggerStore } from "@mem/triggers";
import { type Finding, lintTriggers, planTriggerFixes, type TriggerLint } from "@mem/triggers/checks";
import type { Command } from "commander";
import { action, EXIT } from "../../command.js";
import type { Context } from "../../context.js";
import { wrap } from "../../terminal/layout.js";
import { columns } from "../../terminal/output.js";
import { bold, dim, green, red, yellow } from "../../terminal/style.js";
import { NO_MEMORIES, type StoreOption, shownPath, storeOption } from "./load.js";

const COLORS = { error: red, high: red, warning: yellow, medium: yellow, low: dim };

export function addLint(triggers: Command): void {
  triggers
    .command("lint")
    .description("find memories that are broken, slow, too broad or overlapping")
    .addOption(storeOption())
    .option("--fix", "mend the findings that have only one sensible mend")
    .option("--dry-run", "show the lines that --fix would change")
    .action(
      action<StoreOption & { fix?: boolean; dryRun?: boolean }>(async (context, options) => {
        const { fix = false, dryRun = false } = options;
        let loaded = await context.mem.triggers.load(options);
        const fixes = fix || dryRun ? await fixStores(context, loaded.stores, dryRun) : [];
        if (fixes.length > 0 && !dryRun) loaded = await context.mem.triggers.load(options);
        const lint = lintTriggers(loaded);
        const edits = fixes.map(({ file, removed, added }) => {
          const lines = [...removed.map((line) => red(`  - ${line}`)), ...added.map((line) => green(`  + ${line}`))];
          return [`${dryRun ? "Would fix" : "Fixed"} ${file}`, ...lines].join("\n");
        });
        const isEmpty = loaded.memories.length + loaded.diagnostics.length === 0;
        return {
          json: { ...lint, fixes, dry_run: dryRun },
          text: isEmpty
            ? NO_MEMORIES
            : [...edits, wrap(formatLint(lint, loaded.memories.length), columns())].join("\n\n"),
          exitCode: lint.passed ? EXIT.done : EXIT.failed,
        };
      }),
    );
}

async function fixStores(
  context: Context,
  stores: readonly TriggerStore[],
  dryRun: boolean,
): Promise<{ file: string; removed: string[]; added: string[] }[]> {
  const fixes = [];
  for (const store of stores) {
    const changes = await planTriggerFixes(store);
    if (!dryRun) await applyChanges(store.storage, changes);
    for (const change of changes) {
      if (change.action !== "write") continue;
      const file = shownPath(context, join(store.root, change.path));
      const [before, after] = [change.before ?? "", change.after];
      fixes.push({ file, removed: linesMissing(before, after), added: linesMissing(after, before) });
    }
  }
  return fixes;
}

function linesMissing(text: string, from: string): string[] {
  const kept = new Set(from.split("\n"));
  return text.split("\n").filter((line) => !kept.has(line));
}

function formatLint({ errors, warnings, pairs, broadTriggers }: TriggerLint, count: number): string {
  const sections = new Map<string, string[]>();
  const add = (
    heading: string,
    found: { severity: keyof typeof COLORS; rule: string; message: string },
    place = "",
  ): void => {
    const line = `  ${COLORS[found.severity](found.severity)} ${place}${found.message} ${dim(found.rule)}`;
    sections.set(heading, [...(sections.get(heading) ?? []), line]);
  };
  const findings: Finding[] = [...errors, ...warnings];
  for (const finding of findings) add(finding.file, finding, finding.line ? `line ${finding.line}: ` : "");
  for (const broad of broadTriggers) add(broad.name, broad);
  for (const pair of pairs) add(`${pair.a} and ${pair.b}`, pair);

  const counts = [
    plural(errors.length, "error"),
    plural(warnings.length + broadTriggers.length, "warning"),
    plural(pairs.length, "overlap"),
  ];
  const fixable = findings.filter((finding) => finding.fixable).length;
  const summary = [
    `${plural(count, "memory", "memories")}: ${sections.size === 0 ? green("no findings") : counts.join(", ")}.`,
    fixable > 0 && `\`mem triggers lint --fix\` mends ${fixable}.`,
    pairs.some(({ severity }) => severity === "high") &&
      "If a high overlap is meant, link one body to the other with [[name]].",
  ];
  const blocks = [...sections].map(([heading, lines]) => [bold(heading), ...lines].join("\n"));
  return [...blocks, summary.filter(Boolean).join("\n")].join("\n\n");
}
