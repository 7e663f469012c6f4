import { tokenize } from "@mem/core/text";
import { isCommonWord } from "../crystallize/derive/common-words.js";

/** Plain JSON, so that a cache can keep it. */
export interface PromptIndex {
  places: Record<string, number[]>;
}

export function indexForPrompts(
  memories: readonly { title: string; details: string; tags: readonly string[] }[],
): PromptIndex {
  const places = new Map<string, number[]>();
  memories.forEach(({ title }, place) => {
    for (const term of new Set(tokenize(title.slice(0, 300)))) {
      if (!places.get(term)?.push(place)) places.set(term, [place]);
    }
  });
  return { places: Object.fromEntries(places) };
}

/** Only the confident ones, best first. */
export function searchPrompt(index: PromptIndex, prompt: string): { place: number; words: string[] }[] {
  const shared = new Map<number, string[]>();
  for (const word of new Set(
    prompt
      .slice(0, 2000)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu),
  )) {
    const term = tokenize(word).at(-1) ?? "";
    if (!Object.hasOwn(index.places, term)) continue;
    for (const place of index.places[term] ?? []) shared.set(place, [...(shared.get(place) ?? []), word]);
  }
  return [...shared]
    .map(([place, words]) => ({ place, words }))
    .filter(({ words }) => words.length + words.filter((word) => !isCommonWord(word)).length >= 4)
    .sort((a, b) => b.words.length - a.words.length);
}
