// One agent of a fleet: it records references until 50 are acknowledged, and prints each outcome.
import { setTimeout as sleep } from "node:timers/promises";
import { createPgStorage } from "@mem/pg-store";
import { createReferenceTracker } from "@mem/refs";
import pg from "pg";

const [connectionString, namespace, slug, agent] = process.argv.slice(2);
const pool = new pg.Pool({ connectionString });
const storage = createPgStorage({ pool, namespace });
const refs = createReferenceTracker({ storage });

async function acknowledged(step, action) {
  for (;;) {
    try {
      await action();
      return console.log(JSON.stringify({ step }));
    } catch ({ code = "no code", message, file }) {
      console.log(JSON.stringify({ step, code, message, file }));
      await sleep(100);
    }
  }
}

for (let round = 0; round < 50; round++) {
  await acknowledged("record", () => refs.record(slug, { conversation: agent }));
  await acknowledged("append", () => storage.append("log", `${agent}:${round}`));
}
await pool.end();
