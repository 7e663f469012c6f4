import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createPgStorage } from "@mem/pg-store";
import { createMem } from "@mem/sdk";
import { expect, onTestFinished, test } from "vitest";
import { AWKWARD_IDS } from "../../sdk/test/tenant-ids.js";
import { useServer } from "./server.js";

const server = useServer();
const WORKERS = [0, 1, 2, 3];

test("100 tenants in 4 processes lose nothing and see nothing of each other", { timeout: 600_000 }, async () => {
  const ids = Array.from({ length: 100 }, (_, i) => AWKWARD_IDS[i] ?? `tenant-${i}`);
  const pool = server.pool();
  const [storage, state] = ["files", "state"].map((part) => createPgStorage({ pool, namespace: `shop-${part}` }));
  const mem = createMem({ storage, state });
  await mem.remember("Never run `make clean`", { block: true });
  const countFiles = async () => (await pool.query("SELECT count(*)::int FROM mem.mem_files")).rows[0].count;
  const teamsFiles = await countFiles();

  const exits = WORKERS.map((worker) => {
    const child = spawn(process.execPath, [join(import.meta.dirname, "tenant-worker.mjs")], {
      env: {},
      stdio: ["pipe", "inherit", "inherit"],
    });
    onTestFinished(() => void child.kill());
    child.stdin.end(JSON.stringify({ url: server.url(), namespace: "shop", worker, ids }));
    return once(child, "close");
  });
  expect((await Promise.all(exits)).map(([status]) => status)).toEqual([0, 0, 0, 0]);

  for (const [i, id] of ids.entries()) {
    const tenant = mem.tenant(id);
    expect((await tenant.list()).map(({ title }) => title).sort()).toEqual([
      "Never run `make clean`",
      ...WORKERS.map((worker) => `Never run t${i}w${worker}`),
      `Use \`only${i}3\`, not \`only${i}\``,
    ]);
    expect((await tenant.refs.list()).trackers).toMatchObject([{ references: WORKERS.length }]);
    const blocks = async (input) => Boolean((await tenant.session().beforeTool({ name: "bash", input })).block);
    expect([await blocks(`t${i}w0`), await blocks(`t${(i + 1) % 100}w0`), await blocks("make clean")]).toEqual([
      true,
      false,
      true,
    ]);
  }
  expect(await mem.list()).toHaveLength(1);

  for (const id of ids) await mem.tenant(id).delete();
  expect(await countFiles()).toBe(teamsFiles);
});
