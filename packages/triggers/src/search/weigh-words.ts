import { tokenize } from "@mem/core/text";
import { isCommonWord, isFiller, isVerb, isWeakWord } from "../crystallize/derive/common-words.js";

export interface Word {
  text: string;
  term: string;
  /** How much the word says about a subject, whatever the store holds. */
  weight: number;
  /** Counted in the words that are kept. A pair of Han characters is two wide and overlaps the next pair. */
  start: number;
  width: number;
}

export const WEIGHTS = { weak: 0.5, everyday: 1, specific: 1.5 };

const URLS_AND_FOLDERS = /https?:\/\/\S+|(?<![\w.@-])(?:[\w.@-]*\/){2,}/g;
const NON_ASCII = /[^\0-\x7f]/;
const NOUN_ENDING = /(?:[^aiusy]s|ment|ion)$/i;
const ASCII_WORD = /\w+/g;
const HAN = String.raw`\p{sc=Han}`;
const KATAKANA = String.raw`\p{sc=Katakana}ー`;
const HANGUL = String.raw`\p{sc=Hangul}`;
const OTHER_WORD = String.raw`(?:(?![${HAN}${KATAKANA}${HANGUL}\p{sc=Hiragana}])[\p{L}\p{N}\p{M}_])+`;

// Unicode property classes take milliseconds to compile, which ASCII text need not pay.
let unicodeWord: RegExp | undefined;

/** What each spelling came to, for a caller with many texts. */
export type WeighedWords = Map<string, Pick<Word, "term" | "weight"> | undefined>;

/** The words that can name a subject, in order. An identifier is one word, and a path is its last part. */
export function weighWords(text: string, known: WeighedWords = new Map()): Word[] {
  const plain = (NON_ASCII.test(text) ? text.normalize("NFKC") : text).replace(URLS_AND_FOLDERS, " ");
  const words: Word[] = [];
  let start = 0;
  for (const [word, han, katakana, hangul] of plain.matchAll(wordPattern(plain))) {
    if (han) {
      for (const pair of tokenize(han).filter((term) => [...term].length === 2)) {
        words.push({ text: pair, term: pair, weight: weighCjk(pair), start: start++, width: 2 });
      }
      start++;
    } else if (katakana || hangul) {
      // Korean adds particles and endings to a word, so only its first two syllables are compared.
      const term = katakana ?? word.slice(0, 2);
      words.push({ text: word, term, weight: weighCjk(term), start: start++, width: 1 });
    } else {
      if (!known.has(word)) known.set(word, readWord(word));
      const read = known.get(word);
      if (read) words.push({ text: word, term: read.term, weight: read.weight, start: start++, width: 1 });
    }
  }
  return words;
}

function wordPattern(text: string): RegExp {
  if (!NON_ASCII.test(text)) return ASCII_WORD;
  unicodeWord ??= new RegExp(`(${HAN}{2,})|([${KATAKANA}]{2,})|(${HANGUL}{2,})|${OTHER_WORD}`, "gu");
  return unicodeWord;
}

function readWord(word: string): Pick<Word, "term" | "weight"> | undefined {
  if (word.length < 2 || /^\d+$/.test(word)) return undefined;
  const term = tokenize(word).at(-1);
  if (term && !isFiller(word.toLowerCase())) return { term, weight: weigh(word) };
  // A filler word that ends like a noun keeps a little weight, since it may be part of a name such as "release notes".
  return term && NOUN_ENDING.test(word) ? { term, weight: WEIGHTS.weak } : undefined;
}

function weigh(word: string): number {
  const lower = word.toLowerCase();
  // Short words are mostly grammar in languages that have no word list here. Acronyms are not.
  if (isWeakWord(lower) || (word.length <= 3 && word !== word.toUpperCase())) return WEIGHTS.weak;
  return isCommonWord(lower) || isVerb(lower) ? WEIGHTS.everyday : WEIGHTS.specific;
}

/** The lists hold too few of these words to show that any other is specific. */
function weighCjk(term: string): number {
  return isCommonWord(term) ? WEIGHTS.weak : WEIGHTS.everyday;
}
