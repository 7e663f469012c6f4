// Compiled by types.test.ts, and never run.
import { createInMemoryStorage, createMem, type Mem, type Storage, type Tenant } from "@mem/sdk";
import * as openAi from "@mem/sdk/openai-agents";
import { Agent, Runner, run, tool } from "@openai/agents";
import { expectTypeOf } from "vitest";
import * as z from "zod";

const mem = createMem({ storage: createInMemoryStorage() });

expectTypeOf(mem.tenant("a", { shared: false })).toEqualTypeOf<Tenant>();
expectTypeOf<Tenant>().toExtend<Mem>();
expectTypeOf<Mem>().not.toHaveProperty("delete");
// @ts-expect-error: an id is text
mem.tenant(7);

// An adapter of the five released methods is still a Storage.
expectTypeOf<Pick<Storage, "read" | "list" | "update" | "append" | "move">>().toExtend<Storage>();

expectTypeOf((await mem.session().beforeTool({ name: "bash", input: "ls" })).block).toEqualTypeOf<string | undefined>();
expectTypeOf((await mem.list())[0]?.slug).toEqualTypeOf<string>();
// @ts-expect-error: there is no such mode
createMem({ dir: ".", learn: "always" });
// @ts-expect-error: there is no such condition
await mem.remember("Use pnpm", { when: { executes: ["npm"] } });

const bash = tool({ name: "bash", description: "", parameters: z.object({ command: z.string() }), execute: () => "" });
const agent = new Agent({
  name: "coder",
  tools: [bash, ...openAi.memoryTools(mem)],
  outputType: z.object({ done: z.boolean() }),
});
const result = await openAi.withMemory(mem, run)(agent, "Go");
expectTypeOf(result.finalOutput).toEqualTypeOf<{ done: boolean } | undefined>();
expectTypeOf(await openAi.withMemory(mem, new Runner())(agent, "Go", { stream: true })).toHaveProperty("toTextStream");
await mem.learn({ messages: result.history });
// @ts-expect-error: it takes what runs an agent
openAi.withMemory(mem, agent);
