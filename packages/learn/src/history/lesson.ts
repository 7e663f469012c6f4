import type { Condition } from "@mem/core";
import type { Sighting } from "../conversation.js";
import type { Watch } from "../mistakes/follow-calls.js";

/** One cause of failures with its fix, or one thing that the user said, with all its evidence. */
export interface Lesson {
  kind: "mistake" | "correction";
  /** The instruction, in one line. */
  title: string;
  description: string;
  about: "project" | "machine";
  /** `proposed` waits for a person, and `reason` says why. `retired` warns of a call that works again. */
  status: "active" | "proposed" | "retired";
  reason?: string;
  /** The moments at which to tell it. */
  when: Condition[];
  /** The failed calls or the user's messages, oldest first. */
  evidence: Sighting[];
  /** In how many conversations it came up. */
  conversations: number;
  /** Names for its cause. As evidence grows, a lesson that shares one of them is the same lesson. */
  keys: string[];
}

export interface WatchedLesson extends Lesson {
  watch?: Watch;
}

export function countConversations(sightings: readonly Sighting[]): number {
  return new Set(sightings.map(({ conversation }) => conversation)).size;
}

export function toSighting({ conversation, id, at }: Sighting): Sighting {
  return { conversation, id, at };
}

export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
