// An agent on the OpenAI Agents SDK, with memory. It errs in the first run, is warned in the second, and a blocked command never runs.
import { createInMemoryStorage, createMem } from "@mem/sdk";
import { withMemory } from "@mem/sdk/openai-agents";
import { Agent, Runner, tool } from "@openai/agents";
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from "@openai/agents/testing";
import * as z from "zod";
import { nextCommand, runCommand } from "./support/pretend.mjs";

// For a project on disk, use createMem({ dir }).
const mem = createMem({ storage: createInMemoryStorage() });
await mem.remember("Never run `make clean`", { block: true });

const parameters = z.object({ command: z.string() });
const bash = tool({ name: "bash", description: "Runs a command", parameters, execute: runCommand });
const agent = new Agent({ name: "coder", model: mockModel(), tools: [bash] });
const run = withMemory(mem, new Runner({ tracingDisabled: true }));

for (const number of [1, 2]) {
  console.log(`Run ${number}`);
  await run(agent, "Seed the shop");
}

function mockModel() {
  const step = modelResponder(({ request }) => {
    const command = nextCommand(request.input);
    return [command ? functionCall("bash", { command }, { callId: crypto.randomUUID() }) : assistantMessage("Done.")];
  });
  return new ScriptedModel(Array(10).fill(step));
}
