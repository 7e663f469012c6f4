// One of several processes that all write to every tenant. Its input is JSON.
import { text } from "node:stream/consumers";
import { createPgStorage } from "@mem/pg-store";
import { createMem } from "@mem/sdk";
import pg from "pg";

const { url, namespace, worker, ids } = JSON.parse(await text(process.stdin));
const pool = new pg.Pool({ connectionString: url });
const open = (part) => createPgStorage({ pool, namespace: `${namespace}-${part}` });
const mem = createMem({ storage: open("files"), state: open("state") });

async function work(id, i) {
  const tenant = mem.tenant(id);
  const program = `t${i}w${worker}`;
  const saved = await tenant.remember(`Never run ${program}`, { when: { runs: [program] }, block: true });
  if (!saved.blocks) throw new Error(`${program} was not saved: ${saved.status}`);
  // Every tenant uses the same session ids.
  const session = tenant.session({ id: `worker-${worker}` });
  const shell = (command, output, error) => session.afterTool({ name: "bash", input: { command }, output, error });
  await shell(`only${i} seed.py`, `bash: only${i}: command not found`, true);
  await shell(`only${i}3 seed.py`, "seeded", false);
  const { faults } = await session.endTurn({ replies: ["[memory:Never run `make clean`]"] });
  if (faults.length > 0) throw new Error(faults[0].message);
}

const queue = [...ids.entries()];
await Promise.all(
  Array.from({ length: 4 }, async () => {
    for (let next = queue.shift(); next; next = queue.shift()) await work(next[1], next[0]);
  }),
);
await pool.end();
