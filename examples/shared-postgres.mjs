// A project's memories move to PostgreSQL, where three agents cite them at once.
// Run it with DATABASE_URL=postgresql://user@host/database node examples/shared-postgres.mjs
import { copyStorage, createInMemoryStorage, createMemoryStore } from "@mem/core";
import { createPgStorage } from "@mem/pg-store";
import { createReferenceTracker } from "@mem/refs";
import pg from "pg";

const { DATABASE_URL: connectionString } = process.env;
if (!connectionString) throw new Error("Set DATABASE_URL to a PostgreSQL database that this example may write to.");
const pool = new pg.Pool({ connectionString });
const namespace = `example-${Date.now()}`;

// For a project on disk, use createFsStorage({ root }) from @mem/fs-store.
const project = createInMemoryStorage();
const { slug } = await createMemoryStore({ storage: project }).create({ type: "learning", title: "Migrate first" });

const shared = createPgStorage({ pool, namespace });
const { copied } = await copyStorage({ from: project, to: shared });
console.log(`Copied ${copied.join(" and ")}`);

// Each agent could be a process on a machine of its own.
async function agent(name) {
  const refs = createReferenceTracker({ storage: createPgStorage({ pool, namespace }) });
  for (let turn = 0; turn < 4; turn++) await refs.record(slug, { conversation: name });
}
await Promise.all(["planner", "coder", "reviewer"].map(agent));

const { references } = await createReferenceTracker({ storage: shared }).get(slug);
console.log(`"${slug}" has ${references} references`);

for (const { path } of await shared.list("", { recursive: true })) await shared.update(path, () => undefined);
await pool.end();
