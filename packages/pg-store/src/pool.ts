import { explained } from "./pg-errors.js";

/** The part of a `pg` client that the storage uses. */
export interface PgClient {
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
  /** `true` closes the connection instead of pooling it. */
  release(destroy?: boolean): void;
  on(event: "error", listener: (error: Error) => void): unknown;
  off(event: "error", listener: (error: Error) => void): unknown;
}

/** The part of a `pg` pool that the storage uses. */
export interface PgPool {
  connect(): Promise<PgClient>;
  on?(event: "error" | "connect", listener: (subject: unknown) => void): unknown;
}

/** Makes one round trip, and gives the rows of its last statement. It rejects with a `MemError`. */
export type Query = <Row>(sql: string, values?: unknown[], step?: "query" | "commit") => Promise<Row[]>;

const ignore = (): void => {};
const guardedPools = new WeakSet<PgPool>();

/**
 * When the server goes away, `pg` emits `error` on the pool for idle connections and on the client for the others,
 * and an event without a listener ends the process. The same fault rejects the next query, where it is reported.
 */
export function surviveLostConnections(pool: PgPool): void {
  if (guardedPools.has(pool)) return;
  guardedPools.add(pool);
  pool.on?.("error", ignore);
  // A new connection can be lost before the promise of `connect` hands it over.
  pool.on?.("connect", (client) => (client as PgClient).on("error", ignore));
}

/** Lends a connection. One on which a statement failed is closed, since its state is unknown. */
export async function withConnection<T>(pool: PgPool, use: (query: Query) => Promise<T>): Promise<T> {
  const client = await pool.connect().catch((error: unknown) => Promise.reject(explained(error, "connect")));
  let isBroken = false;
  client.on("error", ignore);
  try {
    return await use(async <Row>(sql: string, values?: unknown[], step: "query" | "commit" = "query") => {
      try {
        return [await client.query(sql, values)].flat().at(-1)?.rows as Row[];
      } catch (error) {
        isBroken = true;
        throw explained(error, step);
      }
    });
  } finally {
    client.release(isBroken);
    if (!isBroken) client.off("error", ignore);
  }
}
