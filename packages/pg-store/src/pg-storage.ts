import { Buffer } from "node:buffer";
import type { BatchRequest, BatchResult, Storage } from "@mem/core";
import {
  appendedBytes,
  checkedOffset,
  destinationExistsError,
  MemError,
  missingSourceError,
  normalizeFolder,
  normalizeMove,
  normalizePath,
  pathConflictError,
} from "@mem/core/adapter";
import { type FileTables, fileTables, type Version } from "./file-tables.js";
import { type PgPool, surviveLostConnections, withConnection } from "./pool.js";
import { createRecentFiles } from "./recent-files.js";
import { migrate } from "./schema.js";
import { swapFile } from "./swap-file.js";
import { inTransaction, pathLocks } from "./transaction.js";

/** Options of `createPgStorage`. */
export interface PgStorageOptions {
  /** Yours to configure and to end. Each call borrows one connection. */
  pool: PgPool;
  /** Keeps this store apart from others in the same tables, such as one for each project. Default: `"default"`. */
  namespace?: string;
  /** The PostgreSQL schema that holds the tables. Default: `"mem"`. */
  schema?: string;
}

type Change = Parameters<Storage["update"]>[1];

// PostgreSQL cuts a longer identifier short. A namespace and a path must fit one index entry.
const MOST_BYTES = { schema: 63, namespace: 255, path: 2048 };

/**
 * A `Storage` on PostgreSQL 13 or later. Its first call creates or upgrades the tables.
 *
 * @example
 * ```ts
 * import { createPgStorage } from "@mem/pg-store";
 * import { createMem } from "@mem/sdk";
 * import pg from "pg";
 *
 * const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });
 * const mem = createMem({ storage: createPgStorage({ pool, namespace: "shop" }) });
 * ```
 */
export function createPgStorage(options: PgStorageOptions): Storage {
  const pool = checkedPool(options?.pool);
  const schema = checkedName("schema", options.schema ?? "mem");
  const namespace = checkedName("namespace", options.namespace ?? "default");
  surviveLostConnections(pool);

  let migrated: Promise<void> | undefined;
  function ready(): Promise<void> {
    migrated ??= migrate(pool, schema).catch((error: unknown) => {
      migrated = undefined;
      throw error;
    });
    return migrated;
  }

  async function reading<T>(use: (tables: FileTables) => Promise<T>): Promise<T> {
    await ready();
    return withConnection(pool, (query) => use(fileTables(query, schema, namespace)));
  }

  async function writing(paths: string[], work: (tables: FileTables) => Promise<void>): Promise<void> {
    paths.forEach(checkLength);
    paths.forEach(recent.forget);
    await ready();
    const locks = pathLocks(schema, namespace, paths);
    await inTransaction(pool, locks, (query) => work(fileTables(query, schema, namespace)));
  }

  const recent = createRecentFiles();

  async function readMany(request: BatchRequest): Promise<BatchResult> {
    const [files, folders] = [request.files.map(storedPath), request.folders.map(normalizeFolder)];
    const { versions, listings } = await reading((tables) => tables.readMany(files, folders));
    recent.note(files, versions);
    return { files: files.map((file) => versions.get(file)?.bytes.slice()), folders: listings };
  }

  async function latest(file: string): Promise<Version | undefined> {
    const { versions } = await reading((tables) => tables.readMany([file], []));
    recent.note([file], versions);
    return versions.get(file);
  }

  /** An update that holds no lock while `change` runs. `false` means that nothing was written. */
  async function tryUpdate(file: string, change: Change): Promise<boolean> {
    const known = recent.get(file);
    const current = known ? known.version : await latest(file);
    let next: Uint8Array | undefined;
    // The cached version may be stale, and only a write detects that. So any other outcome retries with a fresh read.
    const again = (): Promise<boolean> => {
      recent.forget(file);
      return tryUpdate(file, change);
    };
    try {
      next = change(current?.bytes.slice());
    } catch (error) {
      if (known) return again();
      throw error;
    }
    if (isSame(current?.bytes, next)) return known ? again() : true;
    recent.forget(file);
    const bytes = next && new Uint8Array(next);
    const swapped = await swapFile({ pool, schema, namespace }, file, current?.stamp, bytes);
    if (swapped) recent.note([file], new Map(bytes && [[file, { stamp: swapped.stamp, bytes }]]));
    return swapped !== undefined;
  }

  const storage: Storage = {
    async read(path, { offset } = {}) {
      const [file, start] = [storedPath(path), checkedOffset(offset)];
      return start === 0 ? (await latest(file))?.bytes.slice() : reading((tables) => tables.read(file, start));
    },

    async list(prefix, { recursive = false } = {}) {
      const folder = normalizeFolder(prefix);
      return reading((tables) => tables.list(folder, recursive));
    },

    async update(path, change) {
      const file = storedPath(path);
      checkLength(file);
      if (await tryUpdate(file, change)) return;
      // Under the lock, a writer that lost a race cannot lose again.
      await writing([file], async (tables) => {
        const current = await tables.read(file, 0);
        const next = change(current?.slice());
        if (isSame(current, next)) return;
        if (current) await tables.remove(file);
        else if (next) await checkWritable(tables, file);
        if (next) await tables.extend(file, next);
      });
    },

    async append(path, line) {
      const file = normalizePath(path);
      await writing([file], async (tables) => {
        const tail = await tables.tail(file);
        if (!tail) await checkWritable(tables, file);
        await tables.extend(file, appendedBytes(line, tail?.lastByte));
      });
    },

    async move(from, to) {
      const [source, destination] = normalizeMove(from, to);
      await writing([source, destination], async (tables) => {
        if (!(await tables.exists(source))) throw missingSourceError(source);
        if (await tables.exists(destination)) throw destinationExistsError(destination);
        await checkWritable(tables, destination);
        for (const { path } of await tables.list(source, true)) checkLength(destination + path.slice(source.length));
        await tables.rename(source, destination);
      });
    },
  };
  // Not enumerable: a wrapper such as `{ ...storage, read }` must not be bypassed by a method that it does not know.
  return Object.defineProperty(storage, "readMany", { value: readMany, writable: true, configurable: true });
}

/** As the server spells it, which turns a lone surrogate into U+FFFD. */
function storedPath(path: string): string {
  return normalizePath(path).replace(/\p{Cs}/gu, "\uFFFD");
}

function isSame(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

async function checkWritable(tables: FileTables, path: string): Promise<void> {
  if (await tables.isBlocked(path)) throw pathConflictError(path);
}

function checkLength(path: string): void {
  if (Buffer.byteLength(path) <= MOST_BYTES.path) return;
  throw new MemError("invalid_path", `The path ${path.slice(0, 60)}… is over ${MOST_BYTES.path} bytes. Shorten it.`);
}

function checkedPool(pool: PgPool | undefined): PgPool {
  // A single client has `connect` too, but its transactions would run into each other.
  if (typeof pool?.connect === "function" && !("connectionParameters" in pool)) return pool;
  throw new MemError("invalid_argument", "createPgStorage needs a pool, as in { pool: new pg.Pool() }.");
}

function checkedName(kind: "schema" | "namespace", name: unknown): string {
  const most = MOST_BYTES[kind];
  if (typeof name === "string" && name !== "" && !/[\0\p{Cs}]/u.test(name) && Buffer.byteLength(name) <= most) {
    return name;
  }
  throw new MemError("invalid_argument", `The ${kind} must be text of 1 to ${most} bytes, without a NUL.`);
}
