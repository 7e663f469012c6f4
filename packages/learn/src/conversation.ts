/** One thing that happened in a conversation. Tools go by Claude Code's names, such as `Bash` and `Edit`. */
export type Step = { /** An ISO time. */ at?: string } & (
  | { role: "user"; id: string; text: string }
  | { role: "assistant"; text: string }
  | { role: "tool"; id: string; name: string; input: Record<string, unknown>; output: string; error: boolean }
);

/** One conversation. Its steps may be streamed. */
export interface Conversation {
  id: string;
  steps: Iterable<Step> | AsyncIterable<Step>;
}

/** A failed call or a user's message, by the ids that it came with. */
export interface Evidence {
  conversation: string;
  id: string;
}

export interface Sighting extends Evidence {
  /** An ISO time. */
  at: string;
}
