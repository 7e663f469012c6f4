import { stem } from "@mem/core/internal/text";
import { escapeRegex } from "./patterns.js";

/** One word of a sentence. */
export interface Word {
  /** In lower case. */
  text: string;
  /** Spelled like a name or an identifier: `Okta`, `SAML`, `DiGS`, `follow-up-pr`. */
  name: boolean;
  /** Only a space or a hyphen parts it from the word before. */
  joined: boolean;
}

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}_]*(?:['’][a-z]+)?(?:(?:-[a-z]+){2,6}(?![\w-]))?/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
const KOREAN_ENDING = /(?:에서는|에서|에는|으로|한다|하다|하기|하지|하고|해야|[은는이가을를에의로와과도할])$/u;
const SHORTEST_STEM = 6;

let segmenter: Intl.Segmenter | undefined;

export function splitWords(text: string): Word[] {
  const words: Word[] = [];
  const titleCase = !/(?:^| )[a-z]{4}/.test(text);
  let end = -1;
  for (const { 0: found, index } of text.matchAll(WORD)) {
    const joined = index === end + 1 && /[ -]/.test(text.charAt(end));
    const capitalised = /^\p{Lu}/u.test(found) && words.length > 0 && !titleCase;
    end = index + found.length;
    if (UNSPACED.test(found)) {
      segmenter ??= new Intl.Segmenter("und", { granularity: "word" });
      for (const { segment } of segmenter.segment(found)) {
        words.push({ text: segment.toLowerCase(), name: false, joined: false });
      }
    } else {
      const bare = found.replace(/['’].*/, "").replace(KOREAN_ENDING, "");
      words.push({ text: bare.toLowerCase(), name: capitalised || /.[A-Z_-]|[a-z]\d/.test(bare), joined });
    }
  }
  return words;
}

export function isCjk(text: string): boolean {
  return CJK.test(text);
}

/** A pattern for the word and its usual inflections. */
export function inflected({ text, name }: Pick<Word, "text" | "name">): string {
  if (name || !/^[a-z]{4,}$/.test(text)) return escapeRegex(text);
  const root = stem(text);
  if (root.length >= SHORTEST_STEM && text.startsWith(root) && !/^s?$/.test(text.slice(root.length))) {
    return `${root}\\w*`;
  }
  if (/(?:ss|us|is|ing|ed|y)$/.test(text)) return text;
  return /(?:ies|(?:ss|x|[cs]h)(?:es)?)$/.test(text)
    ? `${text.replace(/i?es$/, "")}\\w*`
    : `${text.replace(/s$/, "")}s?`;
}
