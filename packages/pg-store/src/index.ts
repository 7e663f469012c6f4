export { createPgStorage, type PgStorageOptions } from "./pg-storage.js";
export type { PgClient, PgPool } from "./pool.js";
