import { createHash } from "node:crypto";
import { createInMemoryStorage, MemError, type Storage } from "@mem/core";
import { TENANTS_FOLDER, within } from "@mem/core/internal";
import { createFsStorage } from "@mem/fs-store";
import type { Mem, Tenant } from "../mem.js";
import { type Workspace, workspaceOn } from "../workspace.js";
import { overTeam } from "./over-team.js";

/** An open tenant keeps its parsed memories, which also stand in during an outage. Dropping one loses nothing else. */
const MOST_OPEN = 256;
const DELETED_AT_ONCE = 8;

export function openTenants(team: Workspace, memOn: (workspace: Workspace) => Mem): Mem["tenant"] {
  const open = new Map<string, Tenant>();

  return (id, { shared = true } = {}) => {
    if (typeof id !== "string" || id === "")
      throw new MemError(
        "invalid_argument",
        'A tenant\'s id must be text that is not empty, as in mem.tenant("acme").',
      );
    const folder = folderOf(team, id);
    const key = `${folder} ${Boolean(shared)}`;
    const tenant = open.get(key) ?? openTenant(team, folder, shared, memOn, () => open.delete(key));
    open.delete(key);
    open.set(key, tenant);
    if (open.size > MOST_OPEN) open.delete(open.keys().next().value as string);
    return tenant;
  };
}

/**
 * A tenant's folder, named by a hash: an id may hold anything, or differ only in case. JSON keeps broken Unicode
 * distinct.
 */
function folderOf({ deps }: Workspace, id: string): string {
  const hash = createHash("sha256").update(JSON.stringify([deps.project.mainRoot, id]));
  return `${TENANTS_FOLDER}/${hash.digest("hex").slice(0, 32)}`;
}

function openTenant(
  team: Workspace,
  folder: string,
  shared: boolean,
  memOn: (workspace: Workspace) => Mem,
  close: () => void,
): Tenant {
  const { deps, machine, options } = team;
  // A repository is no place for its users' data.
  const home = machine ? (options.state ?? createFsStorage({ root: machine.userFolders().state })) : deps.storage;
  const layers = shared ? overTeam(home, `${folder}/project`, deps.storage) : undefined;
  const storage = layers?.storage ?? within(home, `${folder}/project`);
  const own = {
    ...deps,
    storage: { ...storage, resolvePath: deps.storage.resolvePath },
    state: within(deps.state, `${folder}/state`),
    // What is compiled off a disk serves only this view, and must go when the tenant is dropped.
    cache: machine ? within(deps.cache, `${folder}/${shared ? "cache" : "own-cache"}`) : createInMemoryStorage(),
    // The home folder, and the programs that could be run, are the operator's.
    ...{ stateRoot: undefined, home: undefined, open: undefined, projectsAround: undefined, run: undefined },
  };
  const workspace = workspaceOn({ ...options, state: own.state }, own, undefined, layers?.checkChanges);
  const mem = memOn(workspace);

  return {
    ...mem,

    async sleep({ skip = [], ...settings } = {}) {
      const teams = layers ? await layers.teamsAmong((await (await workspace.memories()).store.list()).memories) : [];
      return mem.sleep({ ...settings, skip: [...skip, ...teams.map(({ slug }) => slug)] });
    },

    async delete() {
      close();
      for (const place of new Set([home, deps.state, deps.cache])) await deleteFolder(place, folder);
    },
  };
}

/** The move takes all of it out of use at once. What an interrupted call leaves, the next one deletes. */
async function deleteFolder(storage: Storage, folder: string): Promise<void> {
  const bin = `${folder}.deleted`;
  await storage.move(folder, `${bin}/${crypto.randomUUID()}`).catch((error) => {
    if (!MemError.is(error, "not_found")) throw error;
  });
  const files = await storage.list(bin, { recursive: true });
  while (files.length > 0)
    await Promise.all(files.splice(-DELETED_AT_ONCE).map(({ path }) => storage.update(path, () => undefined)));
}
