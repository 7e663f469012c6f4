import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { afterAll, beforeAll, onTestFinished } from "vitest";

const DEBIAN = "/usr/lib/postgresql";
const SIGNALS = { fast: "INT", immediate: "QUIT" };
// The shell passes on the signal named on its input. If this process dies, the input ends and the server stops too.
const SUPERVISOR = `trap : INT TERM HUP; "$0" "$@" 2>>log & pid=$!; read signal; kill -s "\${signal:-QUIT}" $pid; wait $pid`;

function findBinaries(): string {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...versions.map((name) => join(DEBIAN, name, "bin"))];
  const found = folders.find((folder) => ["initdb", "postgres"].every((name) => existsSync(join(folder, name))));
  if (found === undefined) throw new Error("This check needs PostgreSQL: install `postgresql`, or put initdb on PATH.");
  return found;
}

/** PostgreSQL refuses to run as root. */
function serverUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/** A server for the calling test file. It listens only on a socket in its own scratch folder. */
export function useServer() {
  const [binaries, user] = [findBinaries(), serverUser()];
  let folder = "";
  let supervisor: ChildProcess | undefined;
  const spawning = () => ({ cwd: folder, env: { PATH: process.env.PATH, LC_ALL: "C" }, ...user });

  const server = {
    url: (role = "mem") => `postgresql://${role}@/postgres?host=${encodeURIComponent(folder)}&port=5432`,

    /** Ends with the running test. */
    pool(options: pg.PoolConfig = {}) {
      const pool = new pg.Pool({ connectionString: server.url(), ...options });
      onTestFinished(() => pool.end());
      return pool;
    },

    async start() {
      const args = ["-D", "data", "-k", folder, "-c", "listen_addresses="];
      supervisor = spawn("sh", ["-c", SUPERVISOR, join(binaries, "postgres"), ...args], spawning());
      for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
        const client = new pg.Client(server.url());
        if (
          await client.connect().then(
            () => true,
            () => false,
          )
        )
          return client.end();
      }
      throw new Error(`PostgreSQL did not start:\n${readFileSync(join(folder, "log"), "utf8")}`);
    },

    /** `immediate` is a crash: nothing is flushed, and the next start recovers from the log. */
    async stop(mode: keyof typeof SIGNALS) {
      if (!supervisor || supervisor.exitCode !== null) return;
      supervisor.stdin?.end(`${SIGNALS[mode]}\n`);
      await once(supervisor, "exit");
    },
  };

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "mem-pg-"));
    if (user) chownSync(folder, user.uid, user.gid);
    const args = ["-D", "data", "-U", "mem", "--auth=trust", "--encoding=UTF8", "--no-sync"];
    execFileSync(join(binaries, "initdb"), args, spawning());
    await server.start();
  });
  afterAll(async () => {
    await server.stop("immediate");
    rmSync(folder, { recursive: true, force: true });
  });
  return server;
}
