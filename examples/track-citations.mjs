// Count the memories that an agent's replies cite, and let use raise their strength.
import { createInMemoryStorage, createMemoryStore } from "@mem/core";
import { createRecall, createReferenceTracker, createUpkeep, findCitations, formatIndicator } from "@mem/refs";

const storage = createInMemoryStorage();
const store = createMemoryStore({ storage });
await store.create({ type: "learning", title: "Run migrations before the tests" });
await store.create({ type: "idea", title: "Split the tests across machines" });

const recall = createRecall({ storage });
const refs = createReferenceTracker({ storage });

for (const conversation of ["monday", "tuesday", "friday"]) {
  const { results } = await recall("tests fail after a migration");
  const shown = results.map(({ memory }) => memory);

  // Your agent gets the memories and their indicators. This stand-in uses the first.
  const reply = `I migrated the database, and the tests pass. ${formatIndicator(shown[0])}`;

  // Both were shown, but only the cited one counts.
  for (const memory of findCitations(reply, shown)) {
    const { tracker } = await refs.record(memory, { conversation });
    console.log(`${conversation}: reference ${tracker.references} to "${memory.title}"`);
  }
}

const upkeep = createUpkeep({ storage });
const plan = await upkeep.plan();
for (const { action, slug, reason } of plan.actions) console.log(`${action} ${slug}: ${reason}`);
await upkeep.apply(plan);
