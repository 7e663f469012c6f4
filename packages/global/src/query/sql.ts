import type { DuckDBValueConverter, Json } from "@duckdb/node-api";
import { MemError, messageOf } from "@mem/core/internal";
import { checkWholeNumber } from "../check-number.js";
import type { Database } from "../database/open-database.js";
import type { Session } from "../database/session.js";
import type { SqlOptions, SqlResult, SqlValue } from "./sql-result.js";

const EXACT_DIGITS = 15;

export async function runSql(database: Database, query: string, options: SqlOptions): Promise<SqlResult> {
  const { limit = 10_000, timeoutMs = 30_000 } = options;
  if (typeof query !== "string" || query.trim() === "")
    throw new MemError("invalid_argument", "Give a query, such as: SELECT * FROM project_knowledge");
  checkWholeNumber("limit", limit, 1);
  checkWholeNumber("timeoutMs", timeoutMs, 1);
  return database.read(async (session) => {
    let late = false;
    // Repeated, because an interruption between preparing and running is forgotten.
    const timer = setTimeout(() => {
      late = true;
      session.connection.interrupt();
      timer.refresh();
    }, timeoutMs);
    try {
      // A read-only database still lets COPY write over its own file. `query` parses its text as a single SELECT.
      const reader = await session.connection.runAndReadAll(`SELECT * FROM query($1) LIMIT ${limit + 1}`, [query]);
      const rows = reader.convertRows(converterOf(session)) as SqlValue[][];
      return { columns: reader.deduplicatedColumnNames(), rows: rows.slice(0, limit), truncated: rows.length > limit };
    } catch (cause) {
      if (!late) throw refusal(cause);
      const message = `The query was stopped after ${timeoutMs / 1000} s. Narrow it, or allow it more time.`;
      throw new MemError("query_timeout", message, { cause });
    } finally {
      clearTimeout(timer);
    }
  });
}

/** DuckDB's JSON form, except that counts and decimals stay numbers where that loses nothing. */
function converterOf({ duckdb }: Session): DuckDBValueConverter<Json> {
  return (value, type, converter) => {
    if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value);
    if (value instanceof duckdb.DuckDBDecimalValue && String(value.value).length <= EXACT_DIGITS)
      return Number(value.toString());
    if (value instanceof duckdb.DuckDBIntervalValue) return value.toString();
    return duckdb.JsonDuckDBValueConverter(value, type, converter);
  };
}

function refusal(cause: unknown): MemError {
  // The excerpt that follows would show the wrapper, not the user's query.
  const [reason = ""] = messageOf(cause).split("\n\nLINE ", 1);
  const advice = /^Parser Error: (?:Expected a single SELECT|PIVOT statements)/.test(reason)
    ? "Only one query that reads can run: SELECT, DESCRIBE, SHOW, SUMMARIZE, or PIVOT with an IN list. To change the data, edit the files and sync."
    : reason.startsWith("Permission Error")
      ? "A query cannot reach files, the network or extensions."
      : "`SHOW TABLES` and `DESCRIBE learnings` show what there is to query.";
  return new MemError("invalid_input", `${reason.trim()}\n${advice}`, { cause });
}
