import { Buffer } from "node:buffer";
import { parentsOf } from "@mem/core/adapter";
import { CHUNK_BYTES } from "./file-tables.js";
import type { PgPool } from "./pool.js";
import { quoted } from "./schema.js";
import { atOnce, pathLocks } from "./transaction.js";

const MOST_BYTES = 8 * CHUNK_BYTES;

// Several statements in one round trip take no parameters. As hex digits, no value can be read as SQL.
const bytea = (value: string | Uint8Array): string => `decode('${Buffer.from(value).toString("hex")}', 'hex')`;
const text = (value: string): string => `convert_from(${bytea(value)}, 'UTF8') COLLATE "C"`;

/**
 * Replaces or deletes a file in one round trip, if it still has this stamp. Without a stamp, its path must be free.
 * Gives the new stamp, or `undefined` when nothing was written.
 */
export async function swapFile(
  { pool, schema, namespace }: { pool: PgPool; schema: string; namespace: string },
  path: string,
  stamp: string | undefined,
  bytes: Uint8Array | undefined,
): Promise<{ stamp: string } | undefined> {
  if (bytes && bytes.length > MOST_BYTES) return undefined;
  const [files, chunks] = [`${quoted(schema)}.mem_files`, `${quoted(schema)}.mem_chunks`];
  const inNamespace = `FROM ${files} WHERE namespace = ${text(namespace)}`;
  const thisFile = `${inNamespace} AND path = ${text(path)}`;
  const fits =
    stamp === undefined
      ? `NOT EXISTS (SELECT ${inNamespace} AND path IN (${[path, ...parentsOf(path)].map(text)}))
         AND NOT EXISTS (SELECT ${inNamespace} AND path >= ${text(`${path}/`)} AND path < ${text(`${path}0`)})`
      : `EXISTS (SELECT ${thisFile} AND stamp::text = ${text(stamp)})`;
  // A setting that ends with the transaction carries the answer from one statement to the next.
  const didFit = "current_setting('mem.fits')::boolean";
  const statements = [`SELECT set_config('mem.fits', (${fits})::text, true)`, `DELETE ${thisFile} AND ${didFit}`];
  if (bytes) {
    statements.push(
      `INSERT INTO ${files} (namespace, path, size) SELECT ${text(namespace)}, ${text(path)}, ${bytes.length} WHERE ${didFit}`,
    );
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      const chunk = bytes.subarray(start, start + CHUNK_BYTES);
      statements.push(
        `INSERT INTO ${chunks} (file_id, end_offset, bytes) SELECT id, ${start + chunk.length}, ${bytea(chunk)} ${thisFile} AND ${didFit}`,
      );
    }
  }
  statements.push(`SELECT coalesce((SELECT stamp::text ${thisFile}), '') AS stamp WHERE ${didFit}`);
  const [swapped] = await atOnce<{ stamp: string }>(pool, pathLocks(schema, namespace, [path]), statements.join(";\n"));
  return swapped;
}
