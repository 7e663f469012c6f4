import { createHash } from "node:crypto";
import type { Diagnostic } from "@mem/core";
import type { Cell, Session } from "../database/session.js";
import type { Listing } from "./list-sources.js";
import { placeOf, type Source } from "./source.js";
import type { SyncResult } from "./sync-options.js";

type Counts = SyncResult["sources"];

export interface StoredProject {
  project: string;
  main_root: string;
  /** Of all its sources' stamps. */
  fingerprint: string;
}

const SOURCE_TABLES = ["learnings", "experience", "mem_sources"];
/** Errors that do not depend on the file's content, so the next sync tries the file again. */
const PASSING_FAULTS: ReadonlySet<string> = new Set(["unreadable_file", "storage_failed"]);
const TRY_AGAIN = "";
const BATCH_BYTES = 4 * 1024 * 1024;

/** Replaces the rows of the sources that changed, in one transaction: a crash leaves the project as it was. */
export async function syncProject(
  session: Session,
  project: { name: string; mainRoot: string; listing: Listing; fingerprint: string | undefined },
  counts: Counts,
): Promise<void> {
  const { name, mainRoot, listing } = project;
  const { sources, isUncertain } = listing;
  const fingerprint = createHash("sha256").update(sources.map(stampOf).join("\n")).digest("hex");
  if (fingerprint === project.fingerprint) {
    counts.unchanged += sources.length;
    return;
  }
  const stored = await session.rows<{ source: string; stamp: string }>(
    "SELECT source, stamp FROM mem_sources WHERE main_root = $1",
    [mainRoot],
  );
  const stamps = new Map(stored.map(({ source, stamp }) => [source, stamp]));
  const present = new Set(sources.map(({ key }) => key));
  const changed = sources.filter((source) => stamps.get(source.key) !== stampOf(source));
  const updated = changed.map(({ key }) => key).filter((key) => stamps.has(key));
  const removed = [...stamps.keys()].filter((key) => !present.has(key) && !isUncertain(key));

  await inTransaction(session, async () => {
    await deleteSources(session, mainRoot, [...updated, ...removed]);
    let complete = listing.diagnostics.length === 0;
    for (const batch of inBatches(changed))
      complete = (await insertSources(session, name, mainRoot, batch)) && complete;
    await session.run("DELETE FROM mem_projects WHERE main_root = $1", [mainRoot]);
    await session.append("mem_projects", [[name, mainRoot, complete ? fingerprint : TRY_AGAIN]]);
  });
  counts.added += changed.length - updated.length;
  counts.updated += updated.length;
  counts.removed += removed.length;
  counts.unchanged += sources.length - changed.length;
}

export async function removeProject(session: Session, mainRoot: string, counts: Counts): Promise<void> {
  counts.removed += (await session.rows("SELECT 1 FROM mem_sources WHERE main_root = $1", [mainRoot])).length;
  await inTransaction(session, async () => {
    for (const table of [...SOURCE_TABLES, "mem_projects"])
      await session.run(`DELETE FROM ${table} WHERE main_root = $1`, [mainRoot]);
  });
}

export function renameProject(session: Session, mainRoot: string, name: string): Promise<void> {
  return inTransaction(session, async () => {
    for (const table of ["learnings", "experience", "mem_projects"])
      await session.run(`UPDATE ${table} SET project = $2 WHERE main_root = $1`, [mainRoot, name]);
  });
}

function stampOf({ files }: Source): string {
  return files.map((file) => `${placeOf(file)} ${file.stamp}`).join("\n");
}

async function deleteSources(session: Session, mainRoot: string, keys: readonly string[]): Promise<void> {
  if (keys.length === 0) return;
  const condition = "main_root = $1 AND source IN (SELECT unnest(string_split($2, chr(0))))";
  for (const table of SOURCE_TABLES)
    await session.run(`DELETE FROM ${table} WHERE ${condition}`, [mainRoot, keys.join("\0")]);
}

/** Resolves to whether every source is settled until its files change. */
async function insertSources(session: Session, name: string, mainRoot: string, batch: Source[]): Promise<boolean> {
  const read: { source: Source; rows: Iterable<Cell[]> }[] = [];
  const records: Cell[][] = [];
  let complete = true;
  for (const source of batch) {
    const diagnostics: Diagnostic[] = [];
    read.push({ source, rows: await source.read(source.files, diagnostics) });
    const settled = !diagnostics.some(({ code }) => PASSING_FAULTS.has(code));
    const problems = diagnostics.length > 0 ? JSON.stringify(diagnostics) : undefined;
    records.push([mainRoot, source.key, settled ? stampOf(source) : TRY_AGAIN, problems]);
    complete &&= settled;
  }
  function* rowsFor(table: string): Iterable<Cell[]> {
    for (const { source, rows } of read)
      if (source.table === table) for (const row of rows) yield [name, mainRoot, source.key, ...row];
  }
  for (const table of new Set(batch.map((source) => source.table))) await session.append(table, rowsFor(table));
  await session.append("mem_sources", records);
  return complete;
}

/** Bounds the text that is held at once. */
function* inBatches(sources: readonly Source[]): Iterable<Source[]> {
  let [batch, bytes]: [Source[], number] = [[], 0];
  for (const source of sources) {
    batch.push(source);
    for (const { size } of source.files) bytes += size;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** A failure ends the sync, and closing the session rolls back. */
async function inTransaction(session: Session, steps: () => Promise<void>): Promise<void> {
  await session.run("BEGIN");
  await steps();
  await session.run("COMMIT");
}
