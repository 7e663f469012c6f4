import type { Storage } from "@mem/core";
import { GLOBAL_DIGEST_FILE } from "@mem/core/internal";
import type { Session } from "../database/session.js";

const MOST_LESSONS = 2000;
const MOST_BYTES = 512 * 1024;
const ENVELOPE_BYTES = 64;

// Projects take turns, so that a large one cannot crowd out the rest. Each gives its warnings and newest lessons first.
// Notes about the user, and memories meant for one agent, are no lessons for other projects.
const LESSONS = `
SELECT project, main_root, left(title, 200) AS title, left(description, 300) AS description, left(type, 40) AS type
FROM learnings
WHERE type NOT IN ('archived', 'user') AND scope = 'base'
ORDER BY row_number() OVER (
  PARTITION BY main_root
  ORDER BY type IN ('feedback', 'redflag') DESC, type IN ('project', 'core', 'learning') DESC, updated_at DESC, source, title
), main_root
LIMIT ${MOST_LESSONS}`;

/** What the first-prompt hook reads in place of the database. The rows were masked on their way in. */
export async function writeDigest(session: Session, state: Storage): Promise<void> {
  const lessons: unknown[] = [];
  let size = ENVELOPE_BYTES;
  for (const lesson of await session.rows(LESSONS)) {
    size += Buffer.byteLength(JSON.stringify(lesson)) + 1;
    if (size > MOST_BYTES) break;
    lessons.push(lesson);
  }
  const bytes = Buffer.from(`${JSON.stringify({ version: 1, lessons })}\n`);
  const current = await state.read(GLOBAL_DIGEST_FILE);
  if (!current || !bytes.equals(current)) await state.update(GLOBAL_DIGEST_FILE, () => bytes);
}
