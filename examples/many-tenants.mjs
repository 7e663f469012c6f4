// One memory for each customer, over rules that the team shares.
import { createInMemoryStorage, createMem } from "@mem/sdk";

// On a server, give `storage` and `state` from createPgStorage.
const mem = createMem({ storage: createInMemoryStorage() });
await mem.remember("Never run `git push --force`", { block: true });
await mem.tenant("acme").remember("Deploy to staging first");

async function show(label, tenant) {
  const titles = (await tenant.list()).map(({ title }) => title);
  console.log(`${label}: ${titles.sort().reverse().join("; ")}`);
}

await show("acme", mem.tenant("acme"));
await show("globex", mem.tenant("globex"));
await mem.tenant("acme").delete();
await show("acme, deleted", mem.tenant("acme"));
