import { MemError } from "@mem/core";
import type { LanguageModel, Tool, ToolSet } from "ai";
import { type MemoryOptions, openConversations } from "../frameworks/conversations.js";
import { defineMemoryTools } from "../frameworks/memory-tools.js";
import type { Mem } from "../mem.js";
import type { SessionOptions } from "../session/session.js";
import { wrapModel } from "./wrap-model.js";
import { wrapTools } from "./wrap-tools.js";

export type { MemoryOptions };

/**
 * Gives the settings of `generateText`, `streamText` or an agent back with a model that is told what mem knows, and
 * with tools that mem can block and learns from. It works with versions 6 and 7 of the AI SDK.
 *
 * @example
 * ```ts
 * import { createMem } from "@mem/sdk";
 * import { withMemory } from "@mem/sdk/ai-sdk";
 * import { generateText, type LanguageModel, type ToolSet } from "ai";
 *
 * declare const model: LanguageModel, tools: ToolSet;
 * const mem = createMem({ dir: "." });
 * const { text } = await generateText({ ...withMemory(mem, { model, tools }), prompt: "Add zod" });
 * ```
 */
export function withMemory<Settings extends { model: LanguageModel; tools?: ToolSet }>(
  mem: Mem,
  settings: Settings,
  options: MemoryOptions = {},
): Settings {
  const conversations = openConversations(mem, options);
  if (!settings?.model)
    throw new MemError("invalid_argument", "withMemory needs the model, as in withMemory(mem, { model, tools }).");
  const { prepareStep } = settings as {
    prepareStep?: (step: unknown) => Promise<{ model?: LanguageModel } | undefined>;
  };
  return {
    ...settings,
    model: wrapModel(settings.model, conversations),
    ...(settings.tools && { tools: wrapTools(settings.tools, conversations) }),
    ...(prepareStep && {
      async prepareStep(step: unknown) {
        const prepared = await prepareStep(step);
        return prepared?.model ? { ...prepared, model: wrapModel(prepared.model, conversations) } : prepared;
      },
    }),
  };
}

/**
 * Tools with which the model saves, searches and deletes memories. It can neither set a block nor remove one.
 *
 * @example
 * ```ts
 * import { createMem } from "@mem/sdk";
 * import { memoryTools, withMemory } from "@mem/sdk/ai-sdk";
 * import type { LanguageModel } from "ai";
 *
 * declare const model: LanguageModel;
 * const mem = createMem({ dir: "." });
 * const settings = withMemory(mem, { model, tools: memoryTools(mem) });
 * ```
 */
export function memoryTools(
  mem: Mem,
  { agent }: Pick<SessionOptions, "agent"> = {},
): Record<"remember" | "recall" | "forget", Tool<Record<string, unknown>, string>> {
  const tools = defineMemoryTools(mem, agent).map(({ name, description, input, run }) => [
    name,
    { description, inputSchema: input, execute: run },
  ]);
  return Object.fromEntries(tools);
}
