import { MemError } from "@mem/core/internal";
import { createFieldIndex } from "@mem/core/internal/text";
import { checkWholeNumber } from "../check-number.js";
import type { Database } from "../database/open-database.js";

/** An auto-memory note or a memory, with its secrets masked. */
export interface Learning {
  /** The shortest ending of `mainRoot` that no other project has. */
  project: string;
  mainRoot: string;
  origin: "auto-memory" | "memory";
  /** A note's type, such as `feedback`, or `note` when it names none; or a memory's, such as `redflag`. */
  type: string;
  title: string;
  description: string;
  /** The first 20,000 characters of the body, which is as far as a search looks. */
  content: string;
  tags: string[];
  /** The file that it was read from. */
  file: string;
}

/** One match. Scores compare only within one query. */
export interface SearchResult extends Learning {
  score: number;
}

/** Options of `search` and `recall`. */
export interface SearchOptions {
  /** Default: 10. */
  limit?: number;
  /** Only the project of this name or main root. Default: all. */
  project?: string;
  /** Only this type. Default: all. */
  type?: string;
}

const LEARNINGS = `
SELECT project, main_root AS "mainRoot", origin, type, title, description, left(content, 20000) AS content, tags, file
FROM learnings
WHERE $1 IN ('', project, main_root) AND $2 IN ('', type)
ORDER BY updated_at DESC, main_root, source, title`;
const TITLE_SUMMARY_AND_BODY_WEIGHTS = [2, 1.5, 1];
const FIRST_TYPES = ["feedback", "project"];
/** From beyond the limit, a note of those types moves up only if it has this share of the best score. */
const CLOSE_ENOUGH = 0.5;

export async function search(database: Database, query: string, options: SearchOptions): Promise<SearchResult[]> {
  const { matches, limit } = await rank(database, query, options);
  return matches.slice(0, limit);
}

export async function recall(database: Database, topic: string, options: SearchOptions): Promise<SearchResult[]> {
  const { matches, limit } = await rank(database, topic, options);
  const live = options.type ? matches : matches.filter(({ type }) => type !== "archived");
  const least = (live[0]?.score ?? 0) * CLOSE_ENOUGH;
  const relevant = live.filter(({ score }, place) => place < limit || score >= least);
  const comesFirst = ({ type }: Learning): boolean => FIRST_TYPES.includes(type);
  return [...relevant.filter(comesFirst), ...relevant.filter((match) => !comesFirst(match))].slice(0, limit);
}

async function rank(
  database: Database,
  query: string,
  { limit = 10, project = "", type = "" }: SearchOptions,
): Promise<{ matches: SearchResult[]; limit: number }> {
  if (typeof query !== "string" || query.trim() === "")
    throw new MemError("invalid_argument", "Give a few words to look for.");
  checkWholeNumber("limit", limit, 1);
  const learnings = await database.read(async (session) => {
    const known = "SELECT 1 FROM mem_projects WHERE $1 IN (project, main_root)";
    if (project && (await session.rows(known, [project])).length === 0)
      throw new MemError("invalid_argument", `There is no project "${project}". \`mem global health\` lists them.`);
    return session.rows<Learning>(LEARNINGS, [project, type.toLowerCase()]);
  });
  const documents = learnings.map(({ title, description, tags, content }, place) => ({
    id: String(place),
    fields: [title, `${description} ${tags.join(" ")}`, content],
  }));
  const hits = createFieldIndex(documents, TITLE_SUMMARY_AND_BODY_WEIGHTS).search(query, { limit: documents.length });
  return { matches: hits.map(({ id, score }) => ({ ...(learnings[Number(id)] as Learning), score })), limit };
}
