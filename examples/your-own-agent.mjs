// An agent of your own, with memory: a briefing, advice at the prompt, a blocked call and a counted citation.
import { createInMemoryStorage, createMem } from "@mem/sdk";

// For a project on disk, use createMem({ dir }).
const mem = createMem({ storage: createInMemoryStorage() });
await mem.remember("Write commit subjects in the imperative", { when: { always: true } });
await mem.remember("A new dependency needs a line in the release notes", { when: { asks: ["dependency"] } });
await mem.remember("Install packages with pnpm", { when: { runs: ["npm install", "npm i"] }, block: true });

const session = mem.session();
const tellModel = (text) => text && console.log(`${text}\n`);

tellModel((await session.start()).context);
tellModel((await session.prompt("Add zod as a dependency")).context);

// This list stands in for the calls that your model makes.
for (const command of ["npm install zod", "pnpm add zod"]) {
  const call = { name: "bash", input: { command } };
  const { block, context } = await session.beforeTool(call);
  tellModel(block ?? context);
  if (block) continue;
  console.log(`Ran ${command}\n`);
  tellModel((await session.afterTool({ ...call, output: "+ zod 4.1.0" })).context);
}

const { cited } = await session.endTurn({ replies: ["I added zod. [memory:Install packages with pnpm]"] });
for (const { title } of cited) console.log(`Cited: ${title}`);
