import { wordSet } from "@mem/core/internal";
import { SCOPE_WORDS } from "./vocabulary.js";
import type { Word } from "./words.js";

/** What a clause picks to do its job with: Jest in "use Jest for unit tests". */
export interface Means {
  terms: string[];
  /** Whether it is written as a name, unlike "fixtures" or "a helper". */
  isName: boolean;
}

const CHOOSING_WORDS = wordSet("use uses prefer choose chose adopt adopted pick with using via through as");
/** After these, a place is the choice and not the scope: "store sessions in Redis", unlike "run the tests in CI". */
export const PLACING_VERBS =
  /^(?:(?:store|keep|live|save|host|put|come|go|write|name|switch|move|standardi[sz]e)(?:s|d|e[sd])?|kept|written|(?:deploy|publish)\w*)$/;

export function meansOf(words: readonly Word[]): Means | undefined {
  const isPlaced = words.some(({ text }) => PLACING_VERBS.test(text));
  const isNamed = (word?: Word): boolean => /[A-Z]|[a-z]\d|_/.test(word?.written ?? "");
  const start = words.findIndex(
    ({ text }, at) =>
      CHOOSING_WORDS.has(text) ||
      (isPlaced && /^(?:in|on|to|from)$/.test(text)) ||
      (/^(?:is|are)$/.test(text) && isNamed(words[at + 1])),
  );
  const rest = words.slice(start + 1);
  const end = rest.findIndex(
    ({ text }, at) => at > 0 && (SCOPE_WORDS.has(text) || /^(?:to|as|when|if|and|,)$/.test(text)),
  );
  const phrase = end < 0 ? rest : rest.slice(0, end);
  const terms = phrase.flatMap((word) => word.terms);
  if (start < 0 || terms.length === 0 || phrase.length > 4) return undefined;
  const isBareWord = phrase.length === 1 && !/[^s]s$|ing$/.test(phrase[0]?.text ?? "");
  return { terms, isName: isBareWord || isNamed(phrase.at(-1)) };
}
