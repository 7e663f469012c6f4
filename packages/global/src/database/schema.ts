import type { Session } from "./session.js";

export const SCHEMA_VERSION = 1;

// `source` ties a row to its entry in mem_sources, which says what has been read.
export const SCHEMA = `
CREATE TABLE mem_schema AS SELECT '@mem/global' AS made_by, ${SCHEMA_VERSION} AS version;
CREATE TABLE mem_projects (project VARCHAR, main_root VARCHAR, fingerprint VARCHAR);
CREATE TABLE mem_sources (main_root VARCHAR, source VARCHAR, stamp VARCHAR, diagnostics VARCHAR);

CREATE TABLE learnings (
  project VARCHAR, main_root VARCHAR, source VARCHAR,
  origin VARCHAR, type VARCHAR, title VARCHAR, description VARCHAR, content VARCHAR, tags VARCHAR[], scope VARCHAR,
  file VARCHAR, updated_at TIMESTAMPTZ
);

CREATE TABLE experience (
  project VARCHAR, main_root VARCHAR, source VARCHAR,
  id VARCHAR, ts TIMESTAMPTZ, skill VARCHAR, trigger VARCHAR,
  intent VARCHAR, scale VARCHAR, domain VARCHAR, keywords VARCHAR[], context VARCHAR,
  status VARCHAR, signals VARCHAR[], user_feedback VARCHAR,
  duration_sec DOUBLE, tokens_used DOUBLE, tool_calls DOUBLE
);

CREATE VIEW skill_health AS
SELECT skill, count(*) AS total_uses,
  count(*) FILTER (status = 'success') AS success,
  count(*) FILTER (status = 'partial') AS partial,
  count(*) FILTER (status = 'failure') AS failure,
  count(*) FILTER (status = 'success') / count(*) AS success_rate,
  avg(tokens_used) AS avg_tokens, avg(duration_sec) AS avg_duration_sec,
  count(DISTINCT main_root) AS projects, max(ts) AS last_used
FROM experience WHERE status <> 'unknown' GROUP BY skill;

CREATE VIEW project_knowledge AS
SELECT project, main_root,
  coalesce(known.learnings, 0) AS learnings, coalesce(known.notes, 0) AS notes,
  coalesce(known.memories, 0) AS memories, coalesce(known.feedback, 0) AS feedback,
  coalesce(ran.runs, 0) AS runs, ran.success_rate, greatest(known.latest, ran.latest) AS last_updated
FROM mem_projects
LEFT JOIN (
  SELECT main_root, count(*) AS learnings, count(*) FILTER (origin = 'auto-memory') AS notes,
    count(*) FILTER (origin = 'memory') AS memories, count(*) FILTER (type = 'feedback') AS feedback,
    max(updated_at) AS latest
  FROM learnings GROUP BY main_root
) AS known USING (main_root)
LEFT JOIN (
  SELECT main_root, count(*) AS runs, count(*) FILTER (status = 'success') / count(*) AS success_rate, max(ts) AS latest
  FROM experience WHERE status <> 'unknown' GROUP BY main_root
) AS ran USING (main_root);
`;

/** `undefined` for a database that another tool made. */
export async function schemaVersion(session: Session): Promise<number | undefined> {
  try {
    const [row] = await session.rows<{ version: number }>(
      "SELECT version FROM mem_schema WHERE made_by = '@mem/global'",
    );
    return row?.version;
  } catch (error) {
    if (error instanceof Error && /^(?:Catalog|Binder) Error/.test(error.message)) return undefined;
    throw error;
  }
}
