import { compareText, MemError } from "@mem/core/internal";
import type { Database } from "../database/open-database.js";
import type { Session } from "../database/session.js";
import { writeDigest } from "./digest.js";
import { listSources } from "./list-sources.js";
import { projectNames } from "./project-names.js";
import type { ProjectFolder, ProjectSource, SyncOptions, SyncResult } from "./sync-options.js";
import { removeProject, renameProject, type StoredProject, syncProject } from "./sync-project.js";

export async function sync(database: Database, options: SyncOptions): Promise<SyncResult> {
  const projects = mergeProjects(options?.projects);
  return database.write(async (session) => {
    const counts = { added: 0, updated: 0, removed: 0, unchanged: 0 };
    const rows = await session.rows<StoredProject>("SELECT project, main_root, fingerprint FROM mem_projects");
    const stored = new Map(rows.map((row) => [row.main_root, row]));
    const wanted = new Set(projects.map(({ mainRoot }) => mainRoot));
    for (const { main_root } of rows) if (!wanted.has(main_root)) await removeProject(session, main_root, counts);

    const names = projectNames([...wanted]);
    const problems: SyncResult["diagnostics"][] = [];
    for (const [done, source] of projects.entries()) {
      const { mainRoot } = source;
      const [name, before] = [names[done] as string, stored.get(mainRoot)];
      options.onProgress?.({ project: name, done, total: projects.length });
      if (before && before.project !== name) await renameProject(session, mainRoot, name);
      const listing = await listSources(source);
      problems.push(listing.diagnostics);
      await syncProject(session, { name, mainRoot, listing, fingerprint: before?.fingerprint }, counts);
    }
    // Under the lock, so that an earlier sync cannot write its digest over a later one's.
    if (options.state) await writeDigest(session, options.state);
    const diagnostics = [...problems, ...(await storedDiagnostics(session))].flat();
    return { projects: projects.length, ...(await totals(session)), sources: counts, diagnostics };
  });
}

function mergeProjects(projects: readonly ProjectSource[]): ProjectSource[] {
  if (
    !Array.isArray(projects) ||
    projects.some((project) => typeof project?.mainRoot !== "string" || !project.mainRoot)
  )
    throw new MemError("invalid_argument", "Give `projects` as a list, each with the `mainRoot` that identifies it.");
  const merged = new Map<string, ProjectSource>();
  for (const { mainRoot, checkouts, autoMemory } of projects) {
    const earlier = merged.get(mainRoot);
    merged.set(mainRoot, {
      mainRoot,
      checkouts: union(earlier?.checkouts, checkouts),
      autoMemory: union(earlier?.autoMemory, autoMemory),
    });
  }
  return [...merged.values()].sort((a, b) => compareText(a.mainRoot, b.mainRoot));
}

function union(some: readonly ProjectFolder[] = [], others: readonly ProjectFolder[] = []): ProjectFolder[] {
  const byPath = new Map([...some, ...others].map((folder) => [folder.path, folder]));
  return [...byPath.values()].sort((a, b) => compareText(a.path, b.path));
}

async function storedDiagnostics(session: Session): Promise<SyncResult["diagnostics"][]> {
  const rows = await session.rows<{ diagnostics: string }>(
    "SELECT diagnostics FROM mem_sources WHERE diagnostics IS NOT NULL ORDER BY main_root, source",
  );
  return rows.map(({ diagnostics }) => JSON.parse(diagnostics));
}

async function totals(session: Session): Promise<{ learnings: number; runs: number }> {
  const [row] = await session.rows<{ learnings: bigint; runs: bigint }>(
    "SELECT (SELECT count(*) FROM learnings) AS learnings, (SELECT count(*) FROM experience) AS runs",
  );
  return { learnings: Number(row?.learnings), runs: Number(row?.runs) };
}
