import { shortHash } from "@mem/core/internal";
import type { Mem } from "../mem.js";
import type { SessionOptions } from "../session/session.js";
import type { Workspace } from "../workspace.js";
import { workspaceOf } from "../workspace-of.js";
import { type Conversation, followConversation } from "./conversation.js";
import type { Entry } from "./entries.js";

/** Options of `withMemory`. Without an `id`, each conversation gets a session of its own. */
export interface MemoryOptions extends SessionOptions {
  /** Gets mem's messages for the user: a block was overridden, or cannot be checked. */
  onNotice?: (notice: string) => void;
}

/**
 * One agent object often serves many conversations, and one conversation many requests. Unless an `id` says which is
 * meant, a conversation is recognised by marks, such as the latest thing that the model said in it.
 */
export interface Conversations {
  /** The conversation with the first of these marks that is known, or else a new one. */
  find(marks: readonly string[]): Conversation;
  mark(conversation: Conversation, marks: readonly string[]): void;
}

const MOST_MARKS = 10_000;

const known = new WeakMap<Workspace, Map<string, Conversation>>();

export function openConversations(mem: Mem, options: MemoryOptions): Conversations {
  const workspace = workspaceOf(mem);
  const marked = known.get(workspace) ?? new Map<string, Conversation>();
  known.set(workspace, marked);
  // Refuses a bad id now, and not in the middle of a run.
  if (options.id !== undefined) mem.session(options);
  const keysOf = (marks: readonly string[]): string[] =>
    (options.id === undefined ? marks : [""]).map((mark) => JSON.stringify([options.id, options.agent, mark]));

  function mark(conversation: Conversation, marks: readonly string[]): void {
    for (const key of keysOf(marks)) {
      marked.delete(key);
      marked.set(key, conversation);
      if (marked.size > MOST_MARKS) marked.delete(marked.keys().next().value as string);
    }
  }

  return {
    mark,
    find(marks) {
      const found = marked.get(keysOf(marks).find((key) => marked.has(key)) ?? "");
      const conversation = found ?? followConversation(mem.session(options));
      conversation.onNotice = options.onNotice;
      mark(conversation, []);
      return conversation;
    },
  };
}

/** A mark for each reply and call, with the user's message that led to it. The latest is first. */
export function marksOf(entries: readonly Entry[]): string[] {
  const marks: string[] = [];
  let asked = "";
  for (const entry of entries) {
    if (entry.kind === "user") asked = shortHash(entry.text);
    else if (entry.kind === "call") marks.push(`${asked} call ${entry.id}`);
    else if (entry.kind === "reply") marks.push(`${asked} reply ${shortHash(entry.text)}`);
  }
  return marks.reverse();
}
