import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MemError, messageOf } from "@mem/core/internal";
import { createDatabaseFile, isDuckDBFile, realPath } from "./database-file.js";
import { SCHEMA_VERSION, schemaVersion } from "./schema.js";
import { connect, loadDuckDB, type Session } from "./session.js";

type Task<Result> = (session: Session) => Promise<Result>;

/** Holds the file, and so its lock, only while a task runs. */
export interface Database {
  read<Result>(task: Task<Result>): Promise<Result>;
  write<Result>(task: Task<Result>): Promise<Result>;
}

// As POSIX systems and Windows word it.
const LOCK_CONFLICT = /Could not set lock|being used by another process|File is already open/;
const DUCKDB_ERROR = /^(?:[A-Z][A-Za-z]* ){1,4}Error: /;
const QUEUES = Symbol.for("mem.global.queues");

export function openDatabase(options: { path: string; lockTimeoutMs: number; onWait?: () => void }): Database {
  const path = resolve(options.path);

  async function use<Result>(writes: boolean, task: Task<Result>): Promise<Result> {
    await loadDuckDB();
    return inTurn(realPath(path), async () => {
      const session = await whenFree(() => openOwn(path, writes));
      try {
        return await task(session);
      } catch (error) {
        throw !MemError.is(error) && DUCKDB_ERROR.test(messageOf(error)) ? failed(path, error) : error;
      } finally {
        session.close();
      }
    });
  }

  async function whenFree(open: () => Promise<Session>): Promise<Session> {
    const deadline = performance.now() + options.lockTimeoutMs;
    for (let attempt = 0; ; attempt++) {
      try {
        return await open();
      } catch (error) {
        if (MemError.is(error)) throw error;
        if (!LOCK_CONFLICT.test(messageOf(error))) throw failed(path, error);
        if (performance.now() >= deadline) throw locked(path, error);
        if (attempt === 0) options.onWait?.();
        // At random, so that two which wait do not keep each other out.
        await sleep(25 + Math.random() * 150);
      }
    }
  }

  return { read: (task) => use(false, task), write: (task) => use(true, task) };
}

/** Looks read-only first: merely opening a database for writing can alter it. */
async function openOwn(path: string, writes: boolean): Promise<Session> {
  if (!existsSync(path)) {
    if (!writes) throw problem("database_missing", path, "does not exist yet. Run `mem global sync` to make it.");
    await createDatabaseFile(path);
  }
  if (!(await isDuckDBFile(path))) throw foreign(path);
  const session = await connect(path, "READ_ONLY");
  try {
    const version = await schemaVersion(session);
    if (version === undefined) throw foreign(path);
    if (version !== SCHEMA_VERSION)
      throw problem("database_too_new", path, "was made by a newer mem. Upgrade mem, or use another path.");
  } catch (error) {
    session.close();
    throw error;
  }
  if (!writes) return session;
  session.close();
  return connect(path, "READ_WRITE");
}

/**
 * Runs this process's tasks on one database one at a time, across copies of this package too: a file lock would not.
 */
function inTurn<Result>(path: string, task: () => Promise<Result>): Promise<Result> {
  const shared = globalThis as { [QUEUES]?: Map<string, Promise<unknown>> };
  shared[QUEUES] ??= new Map();
  const queues = shared[QUEUES];
  const result = (queues.get(path) ?? Promise.resolve()).then(task);
  const leave = (): unknown => queues.get(path) === settled && queues.delete(path);
  const settled: Promise<unknown> = result.then(leave, leave);
  queues.set(path, settled);
  return result;
}

function problem(code: string, path: string, message: string, cause?: unknown): MemError {
  return new MemError(code, `${path} ${message}`, { file: path, cause });
}

function foreign(path: string): MemError {
  return problem(
    "foreign_database",
    path,
    "was not made by mem, so it is left as it is. Move it, or use another path.",
  );
}

function locked(path: string, cause: unknown): MemError {
  const pid = /\(PID (\d+)\)/.exec(messageOf(cause))?.[1];
  const holder = pid ? `process ${pid}` : "another process";
  const advice = "A sync needs the database to itself. Let that process finish, or close it, and try again.";
  return problem("database_locked", path, `is locked by ${holder}. ${advice}`, cause);
}

function failed(path: string, cause: unknown): MemError {
  const advice =
    "Check the path, its permissions and the free space. If mem made the file and it is damaged, delete it and sync again: it holds only copies.";
  return problem(
    "database_failed",
    path,
    `could not be used (${messageOf(cause).split("\n", 1)[0]}). ${advice}`,
    cause,
  );
}
