// Count the memories that an agent's replies cite, and let use raise their strength.
import { createInMemoryStorage, createMem } from "@mem/sdk";

const mem = createMem({ storage: createInMemoryStorage() });
await mem.remember("Run migrations before the tests");
await mem.remember({ type: "idea", title: "Split the tests across machines" });

for (const id of ["monday", "tuesday", "friday"]) {
  const { results } = await mem.recall("tests fail after a migration");

  // Your agent gets both memories, each with its indicator. This stand-in uses the first, so only that one counts.
  const reply = `I migrated the database, and the tests pass. ${results[0].indicator}`;
  await mem.session({ id }).endTurn({ replies: [reply] });

  for (const { slug, references } of (await mem.refs.list()).trackers) {
    console.log(`${id}: reference ${references} to ${slug}`);
  }
}

const { actions } = await mem.sleep({ yolo: true });
for (const { action, slug, reason } of actions) console.log(`${action} ${slug}: ${reason}`);
