import { stemmer } from "stemmer";
import { STOP_WORDS } from "./stop-words.js";

const CJK = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;
const NON_ASCII = /[^\0-\x7f]/;
const ASCII_WORD = /[A-Za-z0-9]+(?:_+[A-Za-z0-9]+)*/g;
const PART_BOUNDARY = /_+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const LONGEST_WORD = 64;
const STEM_CACHE_SIZE = 50_000;

const stems = new Map<string, string>();
// Unicode property classes take milliseconds to compile, which ASCII text need not pay.
let unicodeWord: RegExp | undefined;

/**
 * The terms by which texts are compared, in order. English words are stemmed and stop words dropped.
 * An identifier gives its parts and its whole; Chinese, Japanese and Korean give characters and pairs.
 */
export function tokenize(text: string): string[] {
  const terms: string[] = [];
  if (!NON_ASCII.test(text)) {
    for (const word of text.match(ASCII_WORD) ?? []) addWord(terms, word);
    return terms;
  }
  unicodeWord ??= new RegExp(String.raw`([${CJK}]+)|(?:(?![${CJK}])[\p{L}\p{N}\p{M}_])+`, "gu");
  for (const [word, cjkRun] of text.normalize("NFKC").matchAll(unicodeWord)) {
    if (cjkRun) addCharactersAndPairs(terms, cjkRun);
    else addWord(terms, withoutLatinAccents(word));
  }
  return terms;
}

/** The Porter stem of one lower-case English word. Anything else comes back unchanged. */
export function stem(word: string): string {
  let result = stems.get(word);
  if (result === undefined) {
    result = word.length <= LONGEST_WORD && /^[a-z]+$/.test(word) ? stemmer(word) : word;
    if (stems.size >= STEM_CACHE_SIZE) stems.clear();
    stems.set(word, result);
  }
  return result;
}

function addWord(terms: string[], word: string): void {
  const parts =
    word.slice(0, LONGEST_WORD).toLowerCase() === word && !word.includes("_") ? [word] : splitIdentifier(word);
  for (const part of parts) if (!STOP_WORDS.has(part)) terms.push(stem(part));
  if (parts.length > 1) terms.push(stem(parts.join("")));
}

function splitIdentifier(word: string): string[] {
  const parts = word.slice(0, LONGEST_WORD).split(PART_BOUNDARY);
  return parts.filter((part) => part !== "").map((part) => part.toLowerCase());
}

function addCharactersAndPairs(terms: string[], run: string): void {
  let previous = "";
  for (const character of run) {
    terms.push(character);
    if (previous) terms.push(previous + character);
    previous = character;
  }
}

function withoutLatinAccents(word: string): string {
  if (!NON_ASCII.test(word)) return word;
  const decomposed = word.normalize("NFD");
  return decomposed.replace(/(?<=[A-Za-z])[\u0300-\u036f]+/g, "").normalize("NFC");
}
