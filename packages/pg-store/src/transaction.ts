import { createHash } from "node:crypto";
import { parentsOf } from "@mem/core/adapter";
import { type PgPool, type Query, withConnection } from "./pool.js";

/** Advisory locks by key: `true` is exclusive, `false` shared. */
export type Locks = ReadonlyMap<bigint, boolean>;

// Read committed, whatever the server's default, so that statements after the locks see the last holder's writes.
// The idle limit frees the locks of a client that froze, and is the shorter, so that those who wait get their turn.
const SETTINGS = `SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  SET LOCAL lock_timeout = '60s';
  SET LOCAL idle_in_transaction_session_timeout = '30s';
  SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';`;

/** Every release that shares a database must derive the same keys, so this is part of the stored format. */
export function lockKey(...names: string[]): bigint {
  return createHash("sha256")
    .update(["mem", ...names].join("\0"))
    .digest()
    .readBigInt64BE();
}

/**
 * Each path exclusively and its parents shared. Writers of different files then run side by side, while a move, or a
 * new file that would take a folder's name, waits for all below it. Row locks could not cover a path that has no row yet.
 */
export function pathLocks(schema: string, namespace: string, paths: readonly string[]): Locks {
  const lock = (exclusive: boolean) => (path: string) => [lockKey(schema, namespace, path), exclusive] as const;
  return new Map([...paths.flatMap(parentsOf).map(lock(false)), ...paths.map(lock(true))]);
}

/** Resolves once the work is durable. An error thrown by `work` passes through, and nothing is written. */
export function inTransaction(pool: PgPool, locks: Locks, work: (query: Query) => Promise<void>): Promise<void> {
  return withConnection(pool, async (query) => {
    await query(`BEGIN; ${opening(locks)}`);
    try {
      await work(query);
    } catch (error) {
      // A rollback that fails closes the connection, which rolls back too.
      await query("ROLLBACK").catch(() => {});
      throw error;
    }
    await query("COMMIT", undefined, "commit");
  });
}

/** Runs statements as one transaction in one round trip, and gives the rows of the last. They can have no parameters. */
export function atOnce<Row>(pool: PgPool, locks: Locks, statements: string): Promise<Row[]> {
  return withConnection(pool, (query) => query<Row>(opening(locks) + statements, undefined, "commit"));
}

function opening(locks: Locks): string {
  // One order for everyone rules out deadlocks.
  const locking = [...locks]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, exclusive]) => `SELECT pg_advisory_xact_lock${exclusive ? "" : "_shared"}('${key}'::bigint);`);
  return SETTINGS + locking.join("");
}
