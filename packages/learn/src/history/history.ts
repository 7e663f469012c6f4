import type { Evidence, Sighting } from "../conversation.js";
import type { Correction } from "../corrections/read-correction.js";
import type { Episode, HarmlessCall } from "../mistakes/follow-calls.js";
import { shortName } from "../text.js";

export type SeenCorrection = Correction & Sighting;

/** What conversations have shown, oldest first. It is plain JSON, masked and bounded. */
export interface History {
  episodes: Episode[];
  corrections: SeenCorrection[];
  passes: HarmlessCall[];
}

const MOST = { episodes: 600, corrections: 200, passes: 300 };

export function emptyHistory(): History {
  return { episodes: [], corrections: [], passes: [] };
}

/** The short name by which an agent refers to a failure or a correction. */
export function episodeName({ conversation, id }: Evidence): string {
  return shortName(`${conversation}\n${id}`);
}

/** Adds what was found. What is there already is not counted twice, so a conversation can be read again. */
export function addToHistory(history: History, found: Partial<History>): void {
  const saysLittle = ({ fix, isPassing, error }: Episode): boolean => !fix && (isPassing || !error.namesCause);
  history.episodes = merge(history.episodes, found.episodes, ({ id }) => id, MOST.episodes, saysLittle);
  // A hook is not told a prompt's id, so the same words in one conversation are one correction.
  history.corrections = merge(history.corrections, found.corrections, ({ text }) => text, MOST.corrections);
  history.passes = merge(history.passes, found.passes, ({ key }) => key, MOST.passes);
}

function merge<Item extends Sighting>(
  known: Item[],
  added: readonly Item[] | undefined,
  keyOf: (item: Item) => string,
  most: number,
  goesFirst: (item: Item) => boolean = () => true,
): Item[] {
  if (!added?.length) return known;
  const items = [
    ...new Map([...known, ...added].map((item) => [`${item.conversation}\n${keyOf(item)}`, item])).values(),
  ];
  items.sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)));
  let excess = items.length - most;
  return excess <= 0 ? items : items.filter((item) => !(goesFirst(item) && excess-- > 0)).slice(-most);
}
