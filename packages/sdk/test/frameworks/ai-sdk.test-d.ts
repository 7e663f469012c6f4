// Compiled by types.test.ts against each version of `ai`, and never run.
import type { Mem } from "@mem/sdk";
import { memoryTools, withMemory } from "@mem/sdk/ai-sdk";
import { generateText, type LanguageModel, streamText, ToolLoopAgent, tool } from "ai";
import { expectTypeOf } from "vitest";
import * as z from "zod";

declare const mem: Mem;
declare const model: LanguageModel;

const bash = tool({ inputSchema: z.object({ command: z.string() }), execute: async () => ({ exitCode: 0 }) });

const result = await generateText({ ...withMemory(mem, { model, tools: { bash } }), prompt: "Go" });
expectTypeOf(result.staticToolCalls[0].input).toEqualTypeOf<{ command: string }>();
expectTypeOf(result.staticToolResults[0].output).toEqualTypeOf<{ exitCode: number }>();
await mem.learn({ messages: result.response.messages });

streamText({
  ...withMemory(mem, { model, tools: { bash, ...memoryTools(mem) } }),
  prompt: "Go",
  onStepFinish: ({ staticToolCalls }) =>
    void expectTypeOf(staticToolCalls[0].toolName).toEqualTypeOf<"bash" | "remember" | "recall" | "forget">(),
});

const agent = new ToolLoopAgent(withMemory(mem, { model, tools: { bash }, instructions: "Be brief" }));
expectTypeOf((await agent.generate({ prompt: "Go" })).staticToolResults[0].output).toEqualTypeOf<{
  exitCode: number;
}>();

// @ts-expect-error: there is no such tool
generateText({ ...withMemory(mem, { model, tools: { bash } }), prompt: "Go", activeTools: ["zsh"] });
// @ts-expect-error: the model is missing
withMemory(mem, { tools: { bash } });
