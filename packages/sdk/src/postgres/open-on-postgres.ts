import { createConfig, loadConfig, MemError, type Storage } from "@mem/core";
import { LEASE_FILE } from "@mem/core/internal";
import { ownPaths } from "@mem/core/internal/formats";
import { createFsStorage } from "@mem/fs-store";
import { memOn } from "../create-mem.js";
import { SEEN_RULES_PATH } from "../import/seen-rules.js";
import { type Environment, type Machine, openMachine } from "../machine.js";
import type { Mem } from "../mem.js";
import { openWorkspace } from "../workspace.js";
import { splitStorage } from "./split-storage.js";

const CONNECT_MS = 10_000;

/** A project on disk whose memories, config and logs are in PostgreSQL. `namespace` and `schema` are read from the address. */
export async function openOnPostgres(
  url: string,
  dir: string,
  env: Environment,
): Promise<{ mem: Mem; machine: Machine }> {
  const store = await connect(url);
  // A broken config is reported by the command, which may be the one that explains it.
  const config = await loadConfig(store).catch((error) => {
    if (MemError.is(error) && error.cause instanceof MemError && error.cause.file === undefined) throw error.cause;
    if (!MemError.is(error, "invalid_config")) throw error;
  });
  const disk = createFsStorage({ root: openMachine(dir, env).project.root });
  const files = splitStorage(disk, store, [LEASE_FILE, SEEN_RULES_PATH, ...ownPaths(config ?? createConfig())]);
  const workspace = openWorkspace({ dir, env }, files);
  return { mem: memOn(workspace), machine: workspace.machine as Machine };
}

async function connect(url: string): Promise<Storage> {
  // No message quotes the address, which may hold a password.
  if (!/^postgres(?:ql)?:\/\//.test(url)) {
    const message =
      "The store's address must look like postgres://user@host/database?namespace=shop. Check --postgres and MEM_POSTGRES_URL.";
    throw new MemError("invalid_argument", message);
  }
  const [address = "", ...query] = url.split("?");
  const parameters = new URLSearchParams(query.join("?"));
  const [namespace, schema] = ["namespace", "schema"].map((name) => parameters.get(name) ?? undefined);
  for (const name of ["namespace", "schema"]) parameters.delete(name);

  const [{ default: pg }, { createPgStorage }] = await Promise.all([import("pg"), import("@mem/pg-store")]).catch(
    (cause) => {
      const message =
        "A PostgreSQL store needs two more packages. Install them beside mem: npm install @mem/pg-store pg";
      throw new MemError("storage_unavailable", message, { cause });
    },
  );
  const pool = new pg.Pool({
    connectionString: parameters.size > 0 ? `${address}?${parameters}` : address,
    connectionTimeoutMillis: CONNECT_MS,
    allowExitOnIdle: true,
  });
  return createPgStorage({ pool, namespace, schema });
}
