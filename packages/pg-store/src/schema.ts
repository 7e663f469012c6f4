import { MemError } from "@mem/core/adapter";
import { type PgPool, type Query, withConnection } from "./pool.js";
import { inTransaction, lockKey } from "./transaction.js";

/** Step N brings the tables to version N + 1. Add steps; never edit one that was released. */
const MIGRATIONS: readonly ((schema: string) => string)[] = [
  (schema) => `
    CREATE TABLE ${schema}.mem_versions (
      version integer PRIMARY KEY,
      applied_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE TABLE ${schema}.mem_files (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      namespace text COLLATE "C" NOT NULL,
      path text COLLATE "C" NOT NULL,
      size bigint NOT NULL,
      stamp uuid NOT NULL DEFAULT gen_random_uuid(),
      modified_at timestamptz NOT NULL DEFAULT clock_timestamp(),
      UNIQUE (namespace, path)
    );
    CREATE TABLE ${schema}.mem_chunks (
      file_id bigint NOT NULL REFERENCES ${schema}.mem_files ON DELETE CASCADE,
      end_offset bigint NOT NULL,
      bytes bytea NOT NULL,
      PRIMARY KEY (file_id, end_offset)
    );`,
];

export function quoted(identifier: string): string {
  return `"${identifier.replaceAll('"', '""')}"`;
}

/** Tables that are up to date are only read, so a role without the right to create them can use them. */
export async function migrate(pool: PgPool, schema: string): Promise<void> {
  const found = await withConnection(pool, (query) => storedVersion(query, schema)).catch((error: unknown) => {
    // The tables may be missing. Any other refusal comes again below.
    if (!MemError.is(error, "storage_failed")) throw error;
  });
  if (found === MIGRATIONS.length) return;
  await inTransaction(pool, new Map([[lockKey(schema), true]]), async (query) => {
    const current = await versionOf(query, schema);
    // Even with IF NOT EXISTS, this would need a right on the whole database.
    const existing = await query("SELECT FROM pg_catalog.pg_namespace WHERE nspname = $1", [schema]);
    if (existing.length === 0) await query(`CREATE SCHEMA ${quoted(schema)}`);
    for (const [step, migration] of MIGRATIONS.entries()) {
      if (step < current) continue;
      await query(migration(quoted(schema)));
      await query(`INSERT INTO ${quoted(schema)}.mem_versions (version) VALUES ($1)`, [step + 1]);
    }
  });
}

async function versionOf(query: Query, schema: string): Promise<number> {
  const find = "SELECT FROM pg_catalog.pg_tables WHERE schemaname = $1 AND tablename = 'mem_versions'";
  return (await query(find, [schema])).length === 0 ? 0 : storedVersion(query, schema);
}

async function storedVersion(query: Query, schema: string): Promise<number> {
  const [row] = await query<{ version: unknown }>(`SELECT max(version) AS version FROM ${quoted(schema)}.mem_versions`);
  const version = Number(row?.version);
  if (version <= MIGRATIONS.length) return version;
  throw new MemError(
    "schema_too_new",
    `The tables in the schema ${quoted(schema)} are at version ${version}, and this release knows ${MIGRATIONS.length}. Upgrade @mem/pg-store.`,
  );
}
