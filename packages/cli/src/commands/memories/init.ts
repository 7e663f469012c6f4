import { join } from "node:path";
import { type FileChange, loadConfig } from "@mem/core";
import { applyChanges, CONFIG_PATH, compareText, readText } from "@mem/core/internal";
import type { Command } from "commander";
import { action } from "../../command.js";
import type { Context } from "../../context.js";
import { formatChanges } from "../../terminal/output.js";
import { editConfig, newConfig } from "./config-text.js";

/** Where spec-driven tools keep their work items, besides `specs`. */
const WORK_FOLDERS = [
  ".kiro/specs",
  "openspec/changes",
  "_bmad-output/implementation-artifacts",
  ".planning/{phases,milestones}",
  "{backlog,.backlog}/{tasks,completed}",
  "codev/{specs,plans,reviews}",
  "conductor/{tracks,archive}",
];

export function addInit(program: Command): void {
  program
    .command("init")
    .description("make the project's config, or enable memories and add new work folders to it")
    .option("--dry-run", "show what would be written")
    .action(
      action<{ dryRun?: boolean }>(async (context, { dryRun = false }) => {
        const { storage, project } = context;
        const config = await loadConfig(storage);
        const found = await findWorkFolders(context);
        const before = (await readText(storage, CONFIG_PATH)) ?? null;
        const after = config && before !== null ? editConfig(before, config, found) : newConfig(found);
        const changes: FileChange[] = after === before ? [] : [{ action: "write", path: CONFIG_PATH, before, after }];
        if (!dryRun) await applyChanges(storage, changes);

        const status = before === null ? "created" : changes.length > 0 ? "updated" : "unchanged";
        const workDirs = [
          ...new Set([config?.cruxMemories.dream.workDir ?? "specs", ...(config?.extract.workDirs ?? []), ...found]),
        ];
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

async function findWorkFolders({ project }: Context): Promise<string[]> {
  const { default: fastGlob } = await import("fast-glob");
  const options = {
    cwd: project.root,
    onlyDirectories: true,
    dot: true,
    followSymbolicLinks: false,
    suppressErrors: true,
  };
  return (await fastGlob(WORK_FOLDERS, options)).sort(compareText);
}
