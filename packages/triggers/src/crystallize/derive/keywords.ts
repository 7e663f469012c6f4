import { stem } from "@mem/core/internal/text";
import { isCommonWord, isFiller, isVerb } from "./common-words.js";
import { escapeRegex } from "./patterns.js";
import { PROGRAMS } from "./programs.js";
import type { Sentence } from "./sentences.js";
import { inflected, isCjk, splitWords, type Word } from "./words.js";

/** A word or phrase that marks a prompt as being about a note. */
export interface Keyword {
  text: string;
  pattern: string;
}

export const MOST_KEYWORDS = 8;
const BEFORE_VERB = /^(?:never|always|don|must|should|can|will|we|you|they|it)$/;
const ARTICLE = /^(?:a|an|the|your|their|our|it|them)$/;
const NUMBER = /^(?:four|five|six|seven|eight|nine|ten|hundred|thousand)$/;
const NOTE_KIND = /^(?:feedback|project|reference|user)[-_ ]/i;

/** The words and phrases that name a note's subject. Of its body only names count, unless the rest says too little. */
export function findKeywords(name: string, sentences: readonly Sentence[], ignored: readonly string[]): Keyword[] {
  const skipped = new Set(ignored.map((word) => stem(word.toLowerCase())));
  const keywordsIn = (words: readonly Word[], isStated: boolean): Keyword[] =>
    words.flatMap((word, i) => {
      const previous = words[i - 1];
      if (skipped.has(stem(word.text))) return [];
      if (isDistinctive(word, isStated)) {
        return { text: word.text, pattern: inflected({ ...word, name: word.name || PROGRAMS.has(word.text) }) };
      }
      return isStated && previous && !isDistinctive(previous, true) && isCompound(words, i)
        ? phraseOf([previous, word])
        : [];
    });
  const nameWords = splitWords(name.replace(NOTE_KIND, "").replace(/[-_]/g, " "));
  const stated = [...sentences.filter(({ headline }) => headline).map(wordsOf), nameWords];
  const found = stated.flatMap((words) => keywordsIn(words, true));
  const detailed = sentences.filter(({ headline }) => !headline).flatMap(wordsOf);
  const others = keywordsIn(
    detailed.filter(({ name }) => name || found.length < 2),
    false,
  );
  return [...new Map([...found, ...others].map((each) => [each.text, each])).values()].slice(
    0,
    Math.max(found.length, 4),
  );
}

/** What to look for so that a user's example fires: its telling words, else its word pairs, else all of it. */
export function exampleKeywords(example: string): Keyword[] {
  const words = splitWords(example.slice(0, 200));
  const telling = words.filter((word) => isDistinctive(word, true));
  if (telling.length > 0) return telling.slice(0, 2).map((word) => ({ text: word.text, pattern: inflected(word) }));
  const at = words.findIndex((word, i) => i > 0 && isPair(words[i - 1] as Word, word));
  if (at > 0) return [phraseOf(words.slice(at - 1, at + 1))];
  const whole = example
    .slice(0, 200)
    .replace(/^\W+/, "")
    .replace(/\W{1,9}$/, "");
  return words.length > 1 ? [literalKeyword(whole.toLowerCase())] : [];
}

function literalKeyword(text: string): Keyword {
  return { text, pattern: escapeRegex(text) };
}

/** Paths, flags and quoted code with arguments are left to the tool triggers. */
function wordsOf({ text }: Sentence): Word[] {
  const plain = text
    .replace(/`([^`]+)`/g, (_, code: string) =>
      /^\/?[\w-]+$/.test(code) ? code : `,${/^[\w-]+(?= )/.exec(code) ?? ""},`,
    )
    .replace(/(?<=^|\s)--?\w\S*/g, ",");
  return splitWords(plain.normalize("NFC"));
}

function isDistinctive({ text, name }: Word, stated: boolean): boolean {
  if (text.length > 40 || /^\d|^[a-f\d]{7,}$|^mcp__|-(?:to|of|and|by|the)-/.test(text) || isCommonWord(text))
    return false;
  // A Korean word that ends in 다 is the predicate.
  if (isCjk(text)) return text.length >= 2 && !text.endsWith("다");
  if (text.length < 4) return text.length === 3 && stated && (name || PROGRAMS.has(text));
  return name || !(stated ? /ly$/ : /(?:ly|ed)$/).test(text);
}

function isPair(first: Word, second: Word): boolean {
  const usable = ({ text }: Word): boolean => /^[a-z]{2,}$/.test(text) && !isFiller(text);
  return second.joined && usable(first) && usable(second);
}

/** Whether the word at `index` and the one before name one thing, as "dev server" does and "CI fails" does not. */
function isCompound(words: readonly Word[], index: number): boolean {
  const [lead, first, second, next] = [-2, -1, 0, 1].map((step) => words[index + step]);
  if (!first || !second || !isPair(first, second) || isVerb(first.text) || isVerb(second.text)) return false;
  // "40 item carts" and "ten years" are amounts.
  if (/^\d/.test(lead?.text ?? "") || NUMBER.test(first.text)) return false;
  const isOrder = first.joined && BEFORE_VERB.test(lead?.text ?? "");
  const takesObject = next?.joined && ARTICLE.test(next.text);
  // The first noun of a compound is singular.
  return !isOrder && !takesObject && !/(?:[^sui]s|ly)$/.test(first.text) && !/.{3}(?:ly|ed)$/.test(second.text);
}

function phraseOf(words: readonly Word[]): Keyword {
  const patterns = words.map((word, i) => (i === words.length - 1 ? inflected({ ...word, name: false }) : word.text));
  return { text: words.map(({ text }) => text).join(" "), pattern: patterns.join("[ -]") };
}
