/** A cell as JSON can hold it. Times are text, and so are numbers that a JavaScript number would round. */
export type SqlValue = string | number | boolean | null | SqlValue[] | { [key: string]: SqlValue };

/** Options of `sql`. */
export interface SqlOptions {
  /** The most rows to return. Default: 10,000. */
  limit?: number;
  /** When to stop the query and reject with `query_timeout`. Default: 30,000. */
  timeoutMs?: number;
}

/** What a query found. */
export interface SqlResult {
  /** A name that repeats is numbered. */
  columns: string[];
  rows: SqlValue[][];
  /** Whether there were more rows than `limit`. */
  truncated: boolean;
}
