// An agent on the AI SDK, with memory. It errs in the first run, is warned in the second, and a blocked command never runs.
import { createInMemoryStorage, createMem } from "@mem/sdk";
import { withMemory } from "@mem/sdk/ai-sdk";
import { ToolLoopAgent, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as z from "zod";
import { nextCommand, runCommand } from "./support/pretend.mjs";

// For a project on disk, use createMem({ dir }).
const mem = createMem({ storage: createInMemoryStorage() });
await mem.remember("Never run `make clean`", { block: true });

const bash = tool({ inputSchema: z.object({ command: z.string() }), execute: runCommand });
const agent = new ToolLoopAgent(withMemory(mem, { model: mockModel(), tools: { bash } }));

for (const run of [1, 2]) {
  console.log(`Run ${run}`);
  await agent.generate({ prompt: "Seed the shop" });
}

function mockModel() {
  return new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const command = nextCommand(prompt);
      const call = {
        type: "tool-call",
        toolCallId: crypto.randomUUID(),
        toolName: "bash",
        input: JSON.stringify({ command }),
      };
      return {
        content: [command ? call : { type: "text", text: "Done." }],
        finishReason: { unified: command ? "tool-calls" : "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
}
