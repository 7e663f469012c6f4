import { MemError } from "@mem/core/internal";
import { checkWholeNumber } from "./check-number.js";
import { openDatabase } from "./database/open-database.js";
import { type GlobalHealth, readHealth } from "./query/health.js";
import { recall, type SearchOptions, type SearchResult, search } from "./query/search.js";
import { runSql } from "./query/sql.js";
import type { SqlOptions, SqlResult } from "./query/sql-result.js";
import { sync } from "./sync/sync.js";
import type { SyncOptions, SyncResult } from "./sync/sync-options.js";

/** Options of `createGlobalStore`. */
export interface GlobalStoreOptions {
  /** The database file. The first `sync` makes it, and its folder. */
  path: string;
  /** How long a call waits for another process before it rejects with `database_locked`. Default: 30,000. */
  lockTimeoutMs?: number;
  /** Called once by a call that has to wait for another process. */
  onWait?: () => void;
}

/** The notes, memories and skill runs of many projects. Each call opens and closes the database. */
export interface GlobalStore {
  /** Makes the database agree with the files of these projects. Only what changed is read. */
  sync(options: SyncOptions): Promise<SyncResult>;
  /** Notes and memories, the best match first. */
  search(query: string, options?: SearchOptions): Promise<SearchResult[]>;
  /** Like `search`, with feedback and project notes first, and without archived memories. */
  recall(topic: string, options?: SearchOptions): Promise<SearchResult[]>;
  /** What each project knows, and how each skill does across projects. */
  health(): Promise<GlobalHealth>;
  /** Runs one query that only reads. It cannot reach other files, the network or extensions. */
  sql(query: string, options?: SqlOptions): Promise<SqlResult>;
}

/**
 * Touches nothing, and does not load DuckDB, until a method is called.
 *
 * @example
 * ```ts
 * import { createFsStorage } from "@mem/fs-store";
 * import { createGlobalStore } from "@mem/global";
 *
 * const path = process.cwd();
 * const store = createGlobalStore({ path: "experience.duckdb" });
 * await store.sync({ projects: [{ mainRoot: path, checkouts: [{ path, storage: createFsStorage({ root: path }) }] }] });
 * console.log(await store.search("retrying a webhook"));
 * ```
 */
export function createGlobalStore({ path, lockTimeoutMs = 30_000, onWait }: GlobalStoreOptions): GlobalStore {
  if (typeof path !== "string" || path === "")
    throw new MemError("invalid_argument", "Give the path of the database file, such as experience.duckdb.");
  checkWholeNumber("lockTimeoutMs", lockTimeoutMs, 0);
  const database = openDatabase({ path, lockTimeoutMs, onWait });
  return {
    sync: (options) => sync(database, options),
    search: (query, options = {}) => search(database, query, options),
    recall: (topic, options = {}) => recall(database, topic, options),
    health: () => database.read(readHealth),
    sql: (query, options = {}) => runSql(database, query, options),
  };
}
