import { type WeighedWords, weighWords } from "./weigh-words.js";

/** What search knows of a memory. */
export interface SearchableMemory {
  title: string;
  details: string;
  tags: readonly string[];
}

/** Plain JSON, so that a cache can keep it. Each version of a memory that was ever added has an id. */
export interface PromptIndex {
  /**
   * For each update, a line for each term with `id * SLOTS + slot` of every memory that holds it. The slot is where it
   * stands in the title. It is text, so that a hook parses only the lines of its prompt's terms.
   */
  postings: string;
  /** These three are by id. A memory that has changed or gone has the place -1. */
  titleWeights: number[];
  digests: number[];
  places: number[];
  /** How many memories there are now. */
  count: number;
}

export const SLOTS = 64;
export const OUTSIDE_TITLE = SLOTS - 1;

const FIELD_CHARACTERS = 400;
/** A term that more memories hold tells none of them apart, and would slow every search. */
const MOST_HOLDERS = 500;
const EMPTY: PromptIndex = { postings: "\n", titleWeights: [], digests: [], places: [], count: 0 };

export function indexForPrompts(memories: readonly SearchableMemory[]): PromptIndex {
  return updateIndex(undefined, [...memories.keys()], (place) => memories[place] as SearchableMemory);
}

/** Indexes the memories whose digests are new. Once half of an index is out of use, it starts again. */
export function updateIndex(
  earlier: PromptIndex | undefined,
  current: readonly number[],
  memoryAt: (place: number) => SearchableMemory,
): PromptIndex {
  const base = earlier && earlier.digests.length < 2 * current.length ? earlier : EMPTY;
  const unindexed = new Map(current.map((digest, place) => [digest, place]));
  const [titleWeights, digests] = [[...base.titleWeights], [...base.digests]];
  const places = digests.map((digest) => {
    const place = unindexed.get(digest) ?? -1;
    unindexed.delete(digest);
    return place;
  });

  const postings = new Map<string, number[]>();
  const known: WeighedWords = new Map();
  for (const [digest, place] of unindexed) {
    const { title, details, tags } = memoryAt(place);
    const slots = new Map<string, number>();
    let titleWeight = 0;
    for (const { term, weight, start, width } of weighWords(title.slice(0, FIELD_CHARACTERS), known)) {
      if (slots.has(term)) continue;
      slots.set(term, Math.min(start, OUTSIDE_TITLE));
      titleWeight += weight / width;
    }
    for (const { term } of weighWords(`${tags.join(" ")} ${details}`.slice(0, FIELD_CHARACTERS), known)) {
      if (!slots.has(term)) slots.set(term, OUTSIDE_TITLE);
    }
    for (const [term, slot] of slots) append(postings, term, digests.length * SLOTS + slot);
    titleWeights.push(titleWeight);
    digests.push(digest);
    places.push(place);
  }
  const lines = [...postings].map(([term, list]) => `${term} [${list}]\n`);
  return { postings: base.postings + lines.join(""), titleWeights, digests, places, count: current.length };
}

export function postingsOf({ postings, places }: PromptIndex, term: string): number[] {
  const start = `\n${term} `;
  const found: number[] = [];
  for (let line = postings.indexOf(start); line >= 0; line = postings.indexOf(start, line + 1)) {
    const list: number[] = JSON.parse(postings.slice(line + start.length, postings.indexOf("\n", line + 1)));
    for (const posting of list) {
      if (places[Math.floor(posting / SLOTS)] !== -1 && found.push(posting) > MOST_HOLDERS) return [];
    }
  }
  return found;
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
