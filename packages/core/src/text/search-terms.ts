import { tokenize } from "./tokenize.js";

const HANGUL_WORD = /[\uac00-\ud7a3]+/g;
const FIRST_SYLLABLE = 0xac00;
const SYLLABLES_PER_CONSONANT = 588;
// The look-behind lets a match start only where a word does, which keeps the scan linear.
const DOTTED_NAME = /(?<![\w-])[\w-]{1,64}(?:\.[\w-]{1,64}){1,16}/g;

/** The terms of `tokenize`, and two kinds that only help to rank: dotted names, and the starts of Korean words. */
export function searchTerms(text: string): string[] {
  const terms = tokenize(text);
  // `vite.config.ts` or `3.4.0` says more as a whole than in parts.
  for (const name of text.match(DOTTED_NAME) ?? []) terms.push(name.toLowerCase());
  // Korean puts particles and endings after the stem, and they alter the vowel of its last syllable.
  for (const word of text.normalize().match(HANGUL_WORD) ?? []) {
    terms.push(`^${word[0]}`);
    if (word.length > 1)
      terms.push(`^${word[0]}${Math.floor((word.charCodeAt(1) - FIRST_SYLLABLE) / SYLLABLES_PER_CONSONANT)}`);
  }
  return terms;
}
