import type { StorageEntry } from "@mem/core";
import { compareText, parentsOf } from "@mem/core/adapter";
import type { Query } from "./pool.js";
import { quoted } from "./schema.js";

export const CHUNK_BYTES: number = 2 ** 20;

/** A file at one moment. */
export interface Version {
  stamp: string;
  bytes: Uint8Array;
}

type EntryRow = Record<"path" | "stamp" | "size" | "ms", string>;

/** The statements on one namespace's files. Paths are normalised, and a writer holds their locks. */
export interface FileTables {
  read(path: string, offset: number): Promise<Uint8Array | undefined>;
  list(folder: string, recursive: boolean): Promise<StorageEntry[]>;
  /** The files that exist among these, and everything below each folder, as of one moment. */
  readMany(
    paths: readonly string[],
    folders: readonly string[],
  ): Promise<{ versions: Map<string, Version>; listings: StorageEntry[][] }>;
  /** `undefined` for a missing file. An empty one has no `lastByte`. */
  tail(path: string): Promise<{ lastByte: number | undefined } | undefined>;
  /** Whether this is a file, or a folder that holds one. */
  exists(path: string): Promise<boolean>;
  /** Whether this is a folder, or lies below a file. */
  isBlocked(path: string): Promise<boolean>;
  /** Adds bytes at the end, making the file if need be. What it holds already is not touched. */
  extend(path: string, bytes: Uint8Array): Promise<void>;
  remove(path: string): Promise<void>;
  rename(from: string, to: string): Promise<void>;
}

// "0" follows "/", so this range is everything in the folder $2, and the index serves it.
const BELOW = "(path >= $2 || '/' AND path < $2 || '0')";
const ENTRY = "path, stamp::text, size::text, floor(extract(epoch FROM modified_at) * 1000)::text AS ms";

// Numbers and times come back as text, since the pool's owner may have changed how `pg` parses them.
export function fileTables(query: Query, schema: string, namespace: string): FileTables {
  const [files, chunks] = [`${quoted(schema)}.mem_files`, `${quoted(schema)}.mem_chunks`];
  const run: Query = (sql, values = []) => query(sql, [namespace, ...values]);
  const any = async (condition: string, values: unknown[]): Promise<boolean> =>
    (await run(`SELECT FROM ${files} WHERE namespace = $1 AND (${condition}) LIMIT 1`, values)).length > 0;

  return {
    // One statement, so one snapshot. A log's lines are joined on the server, into rows of about a chunk.
    async read(path, offset) {
      const rows = await run<{ bytes: Uint8Array | null }>(
        `SELECT string_agg(
           substring(bytes FROM (greatest($3::bigint - end_offset + length(bytes), 0) + 1)::integer),
           '' ORDER BY end_offset
         ) AS bytes
         FROM ${files} LEFT JOIN ${chunks} ON file_id = id AND end_offset > $3::bigint
         WHERE namespace = $1 AND path = $2
         GROUP BY end_offset / ${CHUNK_BYTES} ORDER BY end_offset / ${CHUNK_BYTES}`,
        [path, offset],
      );
      return rows.length === 0 ? undefined : joined(rows.flatMap(({ bytes }) => (bytes ? [bytes] : [])));
    },

    async list(folder, recursive) {
      const rows = await run<EntryRow>(
        `SELECT ${ENTRY} FROM ${files} WHERE namespace = $1 AND ($2 = '' OR ${BELOW})
         AND ($3 OR strpos(substr(path, length($2) + 2), '/') = 0)`,
        [folder, recursive],
      );
      return toEntries(rows);
    },

    // A row is either an entry of the folder at `place`, or about a chunk of a file's bytes.
    async readMany(paths, folders) {
      const rows = await run<EntryRow & { place: string | null; bytes: Uint8Array | null }>(
        `SELECT place::text, ${ENTRY}, NULL::bigint AS part, NULL::bytea AS bytes
         FROM unnest($3::text[]) WITH ORDINALITY AS asked (folder, place), LATERAL (
           SELECT * FROM ${files} WHERE namespace = $1 AND folder = ''
           UNION ALL
           SELECT * FROM ${files} WHERE namespace = $1 AND path >= folder || '/' AND path < folder || '0' AND folder <> ''
         ) AS below
         UNION ALL
         SELECT NULL, path, stamp::text, NULL, NULL, part, bytes
         FROM ${files} LEFT JOIN LATERAL (
           SELECT end_offset / ${CHUNK_BYTES} AS part, string_agg(bytes, '' ORDER BY end_offset) AS bytes
           FROM ${chunks} WHERE file_id = id GROUP BY 1
         ) AS parts ON true
         WHERE namespace = $1 AND path = ANY($2::text[])
         ORDER BY part`,
        [paths, folders],
      );
      const listed = folders.map((): EntryRow[] => []);
      const found = new Map<string, { stamp: string; parts: Uint8Array[] }>();
      for (const row of rows) {
        if (row.place !== null) listed[Number(row.place) - 1]?.push(row);
        else if (!found.has(row.path)) found.set(row.path, { stamp: row.stamp, parts: [] });
        if (row.bytes) found.get(row.path)?.parts.push(row.bytes);
      }
      return {
        versions: new Map([...found].map(([path, { stamp, parts }]) => [path, { stamp, bytes: joined(parts) }])),
        listings: listed.map(toEntries),
      };
    },

    async tail(path) {
      const [row] = await run<{ last: string | null }>(
        `SELECT get_byte(bytes, length(bytes) - 1)::text AS last
         FROM ${files} LEFT JOIN ${chunks} ON file_id = id AND end_offset = size
         WHERE namespace = $1 AND path = $2`,
        [path],
      );
      return row && { lastByte: row.last === null ? undefined : Number(row.last) };
    },

    exists: (path) => any(`path = $2 OR ${BELOW}`, [path]),

    isBlocked: (path) => any(`${BELOW} OR path = ANY($3)`, [path, parentsOf(path)]),

    async extend(path, bytes) {
      for (let start = 0; start === 0 || start < bytes.length; start += CHUNK_BYTES) {
        await run(
          `WITH file AS (
             INSERT INTO ${files} AS stored (namespace, path, size) VALUES ($1, $2, length($3::bytea))
             ON CONFLICT (namespace, path)
             DO UPDATE SET size = stored.size + excluded.size, stamp = DEFAULT, modified_at = DEFAULT
             RETURNING id, size
           )
           INSERT INTO ${chunks} (file_id, end_offset, bytes) SELECT id, size, $3 FROM file WHERE length($3) > 0`,
          [path, bytes.subarray(start, start + CHUNK_BYTES)],
        );
      }
    },

    async remove(path) {
      await run(`DELETE FROM ${files} WHERE namespace = $1 AND path = $2`, [path]);
    },

    async rename(from, to) {
      await run(
        `UPDATE ${files} SET path = $3 || substr(path, length($2) + 1) WHERE namespace = $1 AND (path = $2 OR ${BELOW})`,
        [from, to],
      );
    },
  };
}

// The server orders by UTF-8 bytes, which differs from JavaScript's order for a few characters.
function toEntries(rows: readonly EntryRow[]): StorageEntry[] {
  return rows
    .map(({ path, stamp, size, ms }) => ({ path, stamp, size: Number(size), modifiedAt: new Date(Number(ms)) }))
    .sort((a, b) => compareText(a.path, b.path));
}

function joined(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let filled = 0;
  for (const part of parts) {
    whole.set(part, filled);
    filled += part.length;
  }
  return whole;
}
