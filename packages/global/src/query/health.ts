import type { Session } from "../database/session.js";

/** What one project knows. */
export interface ProjectKnowledge {
  project: string;
  mainRoot: string;
  /** Auto-memory notes. */
  notes: number;
  memories: number;
  runs: number;
  /** From 0 to 1. Absent without runs. */
  successRate?: number;
  /** The ISO time of its latest file or run. */
  lastUpdated?: string;
}

/** How one skill does across projects. */
export interface SkillRecord {
  skill: string;
  totalUses: number;
  /** How many projects it ran in. */
  projects: number;
  /** From 0 to 1. */
  successRate: number;
  /** Over its last ten runs. */
  recentSuccessRate: number;
  avgTokens?: number;
  /** At least three of its last ten runs fell short, and they are the last three, half of all ten or mark a decline. */
  atRisk: boolean;
}

/** The dashboard of all projects. Runs of unknown outcome are left out. */
export interface GlobalHealth {
  /** Those that know most first. */
  projects: ProjectKnowledge[];
  /** How many learnings there are of each type, the commonest first. */
  types: { type: string; count: number }[];
  /** The most used first. */
  skills: SkillRecord[];
}

const PROJECTS = `
SELECT project, main_root AS "mainRoot", notes, memories, runs, success_rate AS "successRate", last_updated AS "lastUpdated"
FROM project_knowledge ORDER BY learnings DESC, runs DESC, project`;

const TYPES = "SELECT type, count(*) AS count FROM learnings GROUP BY type ORDER BY count DESC, type";

const SKILLS = `
WITH latest AS (
  SELECT skill, status, row_number() OVER (PARTITION BY skill ORDER BY ts DESC, rowid DESC) AS age
  FROM experience WHERE status <> 'unknown' QUALIFY age <= 10
), recent AS (
  SELECT skill, count(*) FILTER (status <> 'success') AS misses, count(*) FILTER (status = 'success') / count(*) AS rate,
    bool_and(status <> 'success') FILTER (age <= 3) AS broken
  FROM latest GROUP BY skill
)
SELECT skill, total_uses AS "totalUses", projects, success_rate AS "successRate", rate AS "recentSuccessRate",
  avg_tokens AS "avgTokens", misses >= 3 AND (broken OR rate <= 0.5 OR success_rate - rate > 0.05) AS "atRisk"
FROM skill_health JOIN recent USING (skill) ORDER BY total_uses DESC, skill`;

export async function readHealth(session: Session): Promise<GlobalHealth> {
  const read = async <Row>(sql: string): Promise<Row[]> => (await session.rows<object>(sql)).map(plain) as Row[];
  return { projects: await read(PROJECTS), types: await read(TYPES), skills: await read(SKILLS) };
}

function plain(row: object): object {
  const fields = Object.entries(row).filter(([, value]) => value !== null);
  return Object.fromEntries(
    fields.map(([name, value]) => [
      name,
      typeof value === "bigint" ? Number(value) : value instanceof Date ? value.toISOString() : value,
    ]),
  );
}
