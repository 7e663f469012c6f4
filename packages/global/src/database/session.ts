import type * as DuckDB from "@duckdb/node-api";
import { MemError, messageOf } from "@mem/core/internal";

/** One connection. An `undefined` cell is NULL. */
export interface Session {
  duckdb: typeof DuckDB;
  connection: DuckDB.DuckDBConnection;
  run(sql: string, values?: readonly string[]): Promise<void>;
  rows<Row>(sql: string, values?: readonly string[]): Promise<Row[]>;
  append(table: string, rows: Iterable<readonly Cell[]>): Promise<void>;
  close(): void;
}

export type Cell = string | number | Date | readonly string[] | undefined;

/** Imported by this name, so that a bundler leaves it alone: its native files cannot be bundled. */
const DUCKDB: string = "@duckdb/node-api";
const INSTALL =
  "Install it beside the mem packages with `npm install @duckdb/node-api`, adding -g if mem is installed globally.";

// In this order: each of the last two forbids changes to some of those before it.
const LOCKED_DOWN = {
  autoinstall_known_extensions: "false",
  autoload_known_extensions: "false",
  allow_community_extensions: "false",
  temp_directory: "",
  memory_limit: "1GB",
  threads: "2",
  enable_external_access: "false",
  lock_configuration: "true",
};

export async function loadDuckDB(): Promise<typeof DuckDB> {
  try {
    return await import(DUCKDB);
  } catch (cause) {
    const absent = (cause as { code?: unknown }).code === "ERR_MODULE_NOT_FOUND";
    const state = absent ? "is not installed" : `did not load (${messageOf(cause).split("\n", 1)[0]})`;
    throw new MemError("duckdb_missing", `Working across projects needs DuckDB, which ${state}. ${INSTALL}`, { cause });
  }
}

/** DuckDB casts this to a list. `appendList` makes native objects that are not freed until the whole table is written. */
function listLiteral(items: readonly string[]): string {
  return `[${items.map((item) => `"${item.replace(/["\\]/g, "\\$&")}"`).join(",")}]`;
}

export async function connect(path: string, mode: "READ_ONLY" | "READ_WRITE"): Promise<Session> {
  const duckdb = await loadDuckDB();
  const instance = await duckdb.DuckDBInstance.create(path, { access_mode: mode, ...LOCKED_DOWN });
  const connection = await instance.connect();

  function appendCell(appender: DuckDB.DuckDBAppender, cell: Cell): void {
    if (cell === undefined) appender.appendNull();
    else if (typeof cell === "string") appender.appendVarchar(cell);
    else if (typeof cell === "number") appender.appendDouble(cell);
    else if (cell instanceof Date) appender.appendTimestampTZ(duckdb.timestampTZValue(BigInt(cell.getTime()) * 1000n));
    else appender.appendVarchar(listLiteral(cell));
  }

  return {
    duckdb,
    connection,
    run: async (sql, values) => void (await connection.run(sql, values && [...values])),
    rows: async <Row>(sql: string, values?: readonly string[]) =>
      (await connection.runAndReadAll(sql, values && [...values])).getRowObjectsJS() as Row[],
    async append(table, rows) {
      const appender = await connection.createAppender(table);
      try {
        for (const row of rows) {
          for (const cell of row) appendCell(appender, cell);
          appender.endRow();
        }
        appender.flushSync();
      } finally {
        appender.closeSync();
      }
    },
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
