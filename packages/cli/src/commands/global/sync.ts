import { plural } from "@mem/core/internal";
import { createFsStorage } from "@mem/fs-store";
import type { GlobalStore, SyncOptions, SyncResult } from "@mem/global";
import type { Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { printAside } from "../../terminal/output.js";
import { dim } from "../../terminal/style.js";
import { findProjects } from "./find-projects.js";

const PROGRESS_EVERY_MS = 1000;

export async function syncAll(context: Context, store: GlobalStore, database: string): Promise<Reply> {
  const state = createFsStorage({ root: context.userFolders().state });
  const found = await findProjects(context, state);
  const result = await store.sync({ projects: found.projects, state, onProgress: showProgress() });
  const diagnostics = [...found.diagnostics, ...result.diagnostics];
  return { json: { database, ...result, diagnostics }, text: `${summarize(result)}\n${dim(database)}`, diagnostics };
}

/** A line at the start and then about one a second, which reads as well in a log as in a terminal. */
function showProgress(): SyncOptions["onProgress"] {
  let shownAt = Number.NEGATIVE_INFINITY;
  return ({ project, done, total }) => {
    if (performance.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = performance.now();
    printAside(dim(`Syncing project ${done + 1} of ${total}: ${project}`));
  };
}

function summarize({ projects, learnings, runs, sources }: SyncResult): string {
  if (projects === 0) return "Nothing to sync: there is no auto-memory, and this folder is not a project.";
  const { added, updated, removed, unchanged } = sources;
  const changes =
    added + updated + removed === 0
      ? "Nothing had changed."
      : `Files: ${added} added, ${updated} updated, ${removed} removed, ${unchanged} unchanged.`;
  return `${plural(projects, "project")}, ${plural(learnings, "learning")} and ${plural(runs, "run")}. ${changes}`;
}
