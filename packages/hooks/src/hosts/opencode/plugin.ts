import { type Json, recordOf, recordsOf, textOf } from "../../json-values.js";
import { typedParts } from "./adapter.js";

/** The part of what OpenCode hands a plugin that mem uses. */
export interface OpenCodeContext {
  directory: string;
  client?: { session?: { promptAsync?(request: Json): Promise<unknown> } };
}

export type OpenCodeHooks = Record<string, (input: Json, output: Json) => Promise<void>>;

/** What OpenCode says of a session only once, or never. */
interface Conversation {
  parent?: string;
  agent?: string;
  model?: unknown;
  /** The start or compaction that the model has not been briefed for yet. */
  due?: "session.created" | "session.compacted";
  task?: string;
  calls: number;
  /** The latest reply. It is absent once the turn has been ended. */
  text?: string;
  /** The turn was interrupted, or is going on only because mem asked. */
  mustStop?: boolean;
}

const MOST_CONVERSATIONS = 500;

/** The functions of an OpenCode plugin. `handle` gives the reply to one payload, and never rejects. */
export function createOpenCodeHooks(
  { directory, client }: OpenCodeContext,
  handle: (payload: Json) => Promise<Json | undefined>,
): OpenCodeHooks {
  const conversations = new Map<unknown, Conversation>();
  let ending: Promise<unknown> = Promise.resolve();

  function conversationOf(id: unknown): Conversation {
    const known = conversations.get(id) ?? { due: "session.created", calls: 0 };
    conversations.delete(id);
    conversations.set(id, known);
    if (conversations.size > MOST_CONVERSATIONS) conversations.delete(conversations.keys().next().value);
    return known;
  }

  async function send(hook_event_name: string, input: Json, output?: Json): Promise<Json> {
    const { parent, agent } = conversationOf(input.sessionID);
    return (await handle({ hook_event_name, cwd: directory, parent, agent, input, output })) ?? {};
  }

  /** A start has no reply of its own, so its briefing goes with the next text that the model reads. */
  async function contextFor(name: string, input: Json, output: Json): Promise<string> {
    const conversation = conversationOf(input.sessionID);
    const { due } = conversation;
    conversation.due = undefined;
    const briefing = due && (await send(due, { sessionID: input.sessionID })).context;
    return [briefing, (await send(name, input, output)).context].filter(Boolean).join("\n\n");
  }

  async function endTurn(sessionID: unknown): Promise<void> {
    const conversation = conversationOf(sessionID);
    const { text, task, calls, mustStop, agent, model } = conversation;
    if (text === undefined) return;
    conversation.text = undefined;
    const { context } = await send("session.idle", { sessionID, text, task, calls, mustStop });
    if (!context) return;
    conversation.mustStop = true;
    const body = { agent, model, parts: [{ type: "text", text: context, synthetic: true }] };
    await client?.session?.promptAsync?.({ path: { id: sessionID }, body });
  }

  return {
    async "chat.message"(input, output) {
      const message = recordOf(output.message);
      const task = typedParts(output);
      const turn = { agent: textOf(message.agent), model: message.model, text: "" };
      Object.assign(conversationOf(input.sessionID), turn, task && { task, calls: 0, mustStop: false });
      const text = await contextFor("chat.message", input, output);
      if (text === "" || !Array.isArray(output.parts)) return;
      // Parts are kept in the order of their ids.
      const id = `${recordsOf(output.parts).at(-1)?.id ?? "prt_"}m`;
      output.parts.push({ id, sessionID: input.sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    async "tool.execute.before"(input, output) {
      const { deny } = await send("tool.execute.before", input, output);
      if (deny) throw new Error(String(deny));
    },

    async "tool.execute.after"(input, output) {
      conversationOf(input.sessionID).calls++;
      const text = await contextFor("tool.execute.after", input, output);
      if (text === "" || !output) return;
      // An MCP tool's result is still a list of blocks.
      if (Array.isArray(output.content)) output.content.push({ type: "text", text });
      else output.output = `${output.output ?? ""}\n\n${text}`;
    },

    async "experimental.text.complete"({ sessionID }, { text }) {
      conversationOf(sessionID).text = textOf(text);
    },

    async event({ event }) {
      const { type, properties } = recordOf(event);
      const { info, sessionID = recordOf(info).id } = recordOf(properties);
      if (type === "session.created") {
        const parent = textOf(recordOf(info).parentID);
        conversationOf(sessionID).parent = parent && (conversations.get(parent)?.parent ?? parent);
      } else if (type === "session.compacted") conversationOf(sessionID).due = type;
      else if (type === "session.error") conversationOf(sessionID).mustStop = true;
      else if (type === "session.idle") {
        // OpenCode does not wait for this function, so nothing would catch a prompt that it refuses.
        ending = Promise.allSettled([ending, endTurn(sessionID)]).then(() => {});
        await ending;
      }
    },

    async dispose() {
      await ending;
    },
  };
}
