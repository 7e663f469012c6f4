import type { Advice, Session, ToolResult } from "../session/session.js";
import type { ToolCall } from "../session/tool-map.js";
import type { Entry } from "./entries.js";
import { asNote } from "./notes.js";

/**
 * A session, for a framework that builds each request anew from its own messages. What mem says is added to the newest
 * message, and to that same message in every later request. So each request starts with the one before it.
 */
export interface Conversation {
  /**
   * Gives the text to add to the messages of the next request, by their index. With `isDelta` the provider keeps the
   * history, and these are only the new messages.
   */
  notesFor(messages: readonly unknown[], entries: readonly Entry[], isDelta?: boolean): Promise<Map<number, string>>;
  /** Told what mem has to say to the user. */
  onNotice?: ((notice: string) => void) | undefined;
  /** Gives the reason to refuse the call, if there is one. */
  beforeTool(call: ToolCall): Promise<string | undefined>;
  afterTool(result: ToolResult): Promise<void>;
  /** The model's text, in which citations are looked for when the turn ends. */
  heard(reply: string): void;
  endTurn(): Promise<void>;
}

export function followConversation(session: Session): Conversation {
  const notes = new Map<string, string>();
  const prompts = new Set<string>();
  const waiting: string[] = [];
  const replies: string[] = [];
  let isStarted = false;

  function contextOf({ context, notice }: Advice): string {
    if (notice) conversation.onNotice?.(notice);
    return context;
  }

  async function brief(messages: readonly unknown[], compacted: boolean): Promise<void> {
    isStarted = true;
    const context = contextOf(await session.start({ compacted }));
    // A framework may have saved an earlier briefing with its messages.
    const known = JSON.stringify([messages, [...notes.values()]]);
    if (!known.includes(JSON.stringify(context).slice(1, -1))) waiting.unshift(context);
  }

  async function endTurn(): Promise<void> {
    waiting.push(contextOf(await session.endTurn({ replies: replies.splice(0) })));
  }

  const conversation: Conversation = {
    async notesFor(messages, entries, isDelta = false) {
      const keys = new Set(entries.map(({ key }) => key));
      const lost = [...notes.keys()].filter((key) => !keys.has(key));
      for (const key of lost) notes.delete(key);
      for (const key of prompts) if (isDelta || !keys.has(key)) prompts.delete(key);
      // A session that is taken up again has told the model things that these messages no longer hold.
      if (!isStarted)
        await brief(
          messages,
          entries.some(({ kind }) => kind !== "user"),
        );
      else if (lost.length > 0 && !isDelta) await brief(messages, true);

      for (const entry of entries.slice(entries.findLastIndex(({ kind }) => kind !== "user") + 1)) {
        if (entry.kind !== "user" || prompts.has(entry.key)) continue;
        prompts.add(entry.key);
        // A turn that stopped at its step limit had no end.
        if (replies.length > 0) await endTurn();
        waiting.push(contextOf(await session.prompt({ id: entry.key, text: entry.text })));
      }

      const newest = entries.findLast(({ kind }) => kind === "user" || kind === "result");
      const text = newest ? waiting.splice(0).filter(Boolean).join("\n\n") : "";
      if (newest && text) notes.set(newest.key, [notes.get(newest.key), asNote(text)].filter(Boolean).join("\n"));
      const byPlace = new Map<number, string>();
      for (const { key, place } of entries) {
        const note = notes.get(key);
        const isSaved = note && JSON.stringify(messages[place]).includes(JSON.stringify(note).slice(1, -1));
        if (note && !isSaved) byPlace.set(place, [byPlace.get(place), note].filter(Boolean).join("\n"));
      }
      if (isDelta) notes.clear();
      return byPlace;
    },

    async beforeTool(call) {
      const advice = await session.beforeTool(call);
      waiting.push(contextOf(advice));
      return advice.block;
    },

    async afterTool(result) {
      waiting.push(contextOf(await session.afterTool(result)));
    },

    heard: (reply) => void replies.push(reply),
    endTurn,
  };
  return conversation;
}
