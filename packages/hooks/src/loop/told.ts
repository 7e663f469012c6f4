import type { Evidence } from "@mem/learn";
import type { DeliveryForm, Match } from "@mem/triggers";
import { describeMatched, titleOf } from "@mem/triggers/internal";
import type { StoredRule } from "./stored-rule.js";

/** A match, which search makes too. `words` are those that a prompt shares with a memory that search found. */
export type Found = Match & { words?: string[]; outdated?: string };

/** A memory that the agent cited. */
export interface CitedMemory {
  slug: string;
  title: string;
}

/** A memory in the text for the model, or in the reason for a block. */
export interface DeliveredMemory extends CitedMemory {
  /** The slug, unless two trigger files share a name. An override phrase uses this. */
  name: string;
  description: string;
  by: "trigger" | "search" | "briefing";
  /** What matched, in a line. */
  why: string;
  form: DeliveryForm;
  /** For a personal lesson, the calls or messages that it came from. */
  evidence?: Evidence[];
}

/** A block that the agent went past, with the reason that it gave. */
export interface OverriddenBlock extends CitedMemory {
  reason: string;
}

export function toCited(memory: StoredRule): CitedMemory {
  return { slug: memory.slug ?? memory.name, title: titleOf(memory) };
}

export function toDelivered({ name, event, memory, matched, words }: Found, form: DeliveryForm): DeliveredMemory {
  const by = words ? "search" : event === "SessionStart" ? "briefing" : "trigger";
  const why = words ? `the prompt shares ${words.map((word) => `"${word}"`).join(", ")}` : describeMatched(matched);
  const description = memory.title ? memory.description : memory.body;
  const { evidence } = memory as StoredRule;
  const reason = why || `the event is ${event}`;
  return { ...toCited(memory), name, description, by, why: reason, form, ...(evidence && { evidence }) };
}
