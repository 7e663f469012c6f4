export { createGlobalStore, type GlobalStore, type GlobalStoreOptions } from "./global-store.js";
export { formatCsv } from "./query/format-csv.js";
export type { GlobalHealth, ProjectKnowledge, SkillRecord } from "./query/health.js";
export type { Learning, SearchOptions, SearchResult } from "./query/search.js";
export type { SqlOptions, SqlResult, SqlValue } from "./query/sql-result.js";
export type { ProjectFolder, ProjectSource, SyncOptions, SyncResult } from "./sync/sync-options.js";
