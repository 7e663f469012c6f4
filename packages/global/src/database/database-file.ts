import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, linkSync, mkdirSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { MemError } from "@mem/core/internal";
import { SCHEMA } from "./schema.js";
import { connect } from "./session.js";

const MAGIC = { text: "DUCK", offset: 8 };

/** The one spelling of a path, whether or not the file is there yet. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** Asked before DuckDB sees the file, because it would take a CSV or SQLite file for a database too. */
export async function isDuckDBFile(path: string): Promise<boolean> {
  if (!statSync(path).isFile())
    throw new MemError("invalid_path", `${path} is not a file. Name one, such as ${join(path, "experience.duckdb")}.`);
  const file = await open(path, "r");
  try {
    const { buffer } = await file.read(Buffer.alloc(MAGIC.text.length), 0, MAGIC.text.length, MAGIC.offset);
    return buffer.toString("latin1") === MAGIC.text;
  } finally {
    await file.close();
  }
}

/** The database appears whole or not at all: one without its tables would pass for another tool's. */
export async function createDatabaseFile(path: string): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  const staged = `${path}.${randomUUID()}.tmp`;
  try {
    const session = await connect(staged, "READ_WRITE");
    await session.run(`BEGIN; ${SCHEMA} COMMIT; CHECKPOINT;`).finally(session.close);
    chmodSync(staged, 0o600);
    try {
      linkSync(staged, path);
    } catch {
      // Either another process was first, or this file system has no hard links.
      if (!existsSync(path)) renameSync(staged, path);
    }
  } finally {
    for (const file of [staged, `${staged}.wal`]) rmSync(file, { force: true });
  }
}
