import { defineMemoryTools } from "../frameworks/memory-tools.js";
import type { Mem } from "../mem.js";
import type { SessionOptions } from "../session/session.js";
import { workspaceOf } from "../workspace-of.js";
import { createCallback, EVENTS } from "./callback.js";

/** A tool as `createSdkMcpServer` takes it. */
export interface MemoryToolDefinition {
  name: string;
  description: string;
  // biome-ignore lint/suspicious/noExplicitAny: a zod shape, which must fit whichever zod the caller has
  inputSchema: Record<string, any>;
  handler(input: unknown): Promise<{ content: { type: "text"; text: string }[] }>;
}

/**
 * Gives the options of the Claude Agent SDK's `query` back with mem's hooks beside your own.
 *
 * @example
 * ```ts
 * import { createMem } from "@mem/sdk";
 * import { withMemory } from "@mem/sdk/claude-agent-sdk";
 *
 * const cwd = process.cwd();
 * const options = withMemory(createMem({ dir: cwd }), { cwd }); // for query({ prompt, options })
 * ```
 */
export function withMemory<Options extends object | undefined = object>(
  mem: Mem,
  options: Options = {} as Options,
  { agent }: Pick<SessionOptions, "agent"> = {},
): Options {
  const own = { hooks: [createCallback(workspaceOf(mem), agent)] };
  const { hooks } = (options ?? {}) as { hooks?: Record<string, unknown[] | undefined> };
  const added = EVENTS.map((event) => [event, [...(hooks?.[event] ?? []), own]]);
  return { ...options, hooks: { ...hooks, ...Object.fromEntries(added) } };
}

/**
 * Tools with which the model saves, searches and deletes memories. It can neither set a block nor remove one.
 *
 * @example
 * ```ts
 * import { createMem } from "@mem/sdk";
 * import { memoryTools } from "@mem/sdk/claude-agent-sdk";
 *
 * const tools = memoryTools(createMem({ dir: "." })); // for createSdkMcpServer({ name: "mem", tools })
 * ```
 */
export function memoryTools(mem: Mem, { agent }: Pick<SessionOptions, "agent"> = {}): MemoryToolDefinition[] {
  return defineMemoryTools(mem, agent).map(({ name, description, input, run }) => ({
    name,
    description,
    inputSchema: input.shape,
    handler: async (given) => ({ content: [{ type: "text", text: await run(given) }] }),
  }));
}
