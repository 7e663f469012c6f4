import { MemError } from "@mem/core";
import type { FunctionTool } from "@openai/agents";
import * as z from "zod";
import { type MemoryOptions, openConversations } from "../frameworks/conversations.js";
import { defineMemoryTools } from "../frameworks/memory-tools.js";
import type { Mem } from "../mem.js";
import type { SessionOptions } from "../session/session.js";
import { fromJson } from "../session/tool-calls.js";
import { followRun, type Run } from "./follow-run.js";

export type { MemoryOptions };

type AnyRun = (agent: never, input: never, options?: never) => Promise<unknown>;

/**
 * Gives a `run` of the same type, in which the model is told what mem knows, and mem can block tools and learns from
 * them. It takes the `run` of the OpenAI Agents SDK, or a `Runner`.
 *
 * @example
 * ```ts
 * import { createMem } from "@mem/sdk";
 * import { withMemory } from "@mem/sdk/openai-agents";
 * import { Agent, run } from "@openai/agents";
 *
 * const mem = createMem({ dir: "." });
 * const { finalOutput } = await withMemory(mem, run)(new Agent({ name: "Coder" }), "Add zod");
 * ```
 */
export function withMemory<Given extends AnyRun>(
  mem: Mem,
  run: Given | { run: Given },
  options: MemoryOptions = {},
): Given {
  const conversations = openConversations(mem, options);
  const start = typeof run === "function" ? run : run?.run?.bind(run);
  if (typeof start !== "function")
    throw new MemError("invalid_argument", "withMemory needs the SDK's run or a Runner, as in withMemory(mem, run).");
  const { config } = run as { config?: Parameters<Run>[2] };
  const followed: Run = (agent, input, settings) =>
    followRun(start as Run, conversations, agent, input, {
      ...settings,
      callModelInputFilter: settings?.callModelInputFilter ?? config?.callModelInputFilter,
    });
  return followed as AnyRun as Given;
}

/**
 * Tools with which the model saves, searches and deletes memories. It can neither set a block nor remove one.
 *
 * @example
 * ```ts
 * import { createMem } from "@mem/sdk";
 * import { memoryTools } from "@mem/sdk/openai-agents";
 * import { Agent } from "@openai/agents";
 *
 * const agent = new Agent({ name: "Coder", tools: memoryTools(createMem({ dir: "." })) });
 * ```
 */
export function memoryTools(mem: Mem, { agent }: Pick<SessionOptions, "agent"> = {}): FunctionTool[] {
  return defineMemoryTools(mem, agent).map(({ name, description, input, run }) => ({
    type: "function",
    name,
    description,
    parameters: z.toJSONSchema(input) as FunctionTool["parameters"],
    // A strict schema can have no optional field.
    strict: false,
    invoke: (_, given) => run(fromJson(given)),
    needsApproval: async () => false,
    isEnabled: async () => true,
  }));
}
