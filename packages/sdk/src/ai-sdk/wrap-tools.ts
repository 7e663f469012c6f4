import type { ToolSet } from "ai";
import { type Conversations, marksOf } from "../frameworks/conversations.js";
import { entriesOf } from "../frameworks/entries.js";

type Execute = (
  input: unknown,
  options: { toolCallId: string; messages?: unknown[]; abortSignal?: AbortSignal },
) => unknown;

const originals = new WeakMap<Execute, Execute>();

/** A blocked call throws, which the model sees as the tool's error. So a tool never gives a result of another type. */
export function wrapTools(tools: ToolSet, conversations: Conversations): ToolSet {
  const wrapped = Object.entries(tools).map(([name, tool]) => {
    const given = tool.execute as Execute | undefined;
    if (!given) return [name, tool];
    const original = originals.get(given) ?? given;
    const execute = wrapExecute(name, original.bind(tool), conversations);
    originals.set(execute, original);
    return [name, { ...tool, execute }];
  });
  return Object.fromEntries(wrapped);
}

function wrapExecute(name: string, execute: Execute, conversations: Conversations): Execute {
  async function* outputs(...[input, options]: Parameters<Execute>): AsyncGenerator<unknown> {
    const call = { id: options.toolCallId, name, input };
    const asked = entriesOf(options.messages ?? [])
      .filter(({ kind }) => kind === "user")
      .slice(-1);
    const marks = marksOf([...asked, { kind: "call", ...call, key: "", place: 0 }]);
    const conversation = conversations.find([...marks, call.id]);
    // A call that a person has approved may be the first that this process sees of its conversation.
    conversations.mark(conversation, marks);
    const block = await conversation.beforeTool(call);
    if (block) throw new Error(block);

    let output: unknown;
    try {
      const result = await execute(input, options);
      for await (output of isAsyncIterable(result) ? result : [result]) yield output;
    } catch (error) {
      if (!options.abortSignal?.aborted) await conversation.afterTool({ ...call, error: error || true });
      throw error;
    }
    await conversation.afterTool({ ...call, output, error: false });
  }

  // The SDK decides at once whether a tool streams, and the tool cannot be called before mem has answered.
  if (Object.prototype.toString.call(execute) === "[object AsyncGeneratorFunction]") return outputs;
  return async (input, options) => {
    let last: unknown;
    for await (last of outputs(input, options));
    return last;
  };
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof (value as Partial<AsyncIterable<unknown>> | undefined)?.[Symbol.asyncIterator] === "function";
}
