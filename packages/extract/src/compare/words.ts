import { STOP_WORDS } from "@mem/core/internal/text";
import { tokenize } from "@mem/core/text";
import { COMMON, FILLERS, LEADING_NEGATORS, NEGATORS, rootOf, SAME_AS } from "./vocabulary.js";

/** A word, a number or a mark of punctuation. */
export interface Word {
  written: string;
  /** In lower case. */
  text: string;
  /** What it adds to the subject: nothing for grammar, several terms for an identifier. */
  terms: readonly string[];
}

const LETTER = String.raw`\w\u00c0-\u1fff`;
const WORD = new RegExp(
  String.raw`\d+(?:[.,]\d+)*(?![\d_])|[${LETTER}]+|[\u3040-\ud7ff]+|[;:.!?](?=\s|$)|[,%$€£=<>≤≥()—。\n]`,
  "g",
);
const IDENTIFIER = /_|[a-z][A-Z]|[^\0-\x7f]/;
const CACHE_SIZE = 50_000;

/** Phrases that act as one word. */
const PHRASES: readonly [RegExp, string][] = [
  [/\b(?:can['’]t|won['’]t|dont)\b|n['’]t\b/gi, " not"],
  [/['’](?:s|re|ve|ll|d)\b/g, ""],
  [/\b(?:(?:stay|keep|move)[sd]? away from|steer clear of|get rid of|give up on|no longer)\b/gi, "avoid"],
  [/\b((?:stay|keep)s?(?: \w+){0,4}) out of\b/gi, "$1 not in"],
  [/\b(?:instead of|rather than|in place of|as opposed to)\b/gi, "insteadof"],
  [/\b(?:leads?|led) to\b|\bresult(?:s|ed) in\b/gi, "causes"],
  [/\b(anti|on|opt|one|trade|up|client|server)[- ](pattern|demand|in|out|offs?|front|side)\b/gi, "$1$2"],
  [/\b(?:in|for) (?:this|our) (?:repo|repository|project|codebase)\b/gi, "here"],
  [
    /^(?:(?:we|i) (?:have )?(?:learn(?:ed|t)|found|discovered|realized|decided)|(?:it )?turn(?:s|ed) out) (?:that|to)\b/gi,
    "",
  ],
  [/\bnot (?:only|just)\b/gi, ""],
  [/\bn(?:o|ot) (?:more|longer|larger) than\b/gi, "at most"],
  [/\bn(?:o|ot) (?:less|fewer) than\b/gi, "at least"],
  [/\b(non|no|off)-(?=\w)|--(skip|disable|omit)-/gi, "$1$2"],
  [/ [-–]{1,2} /g, " ; "],
  [/不要|不能|不得|禁止|避免|请勿|切勿|금지|지 ?(?:마세요|마십시오|마라|말 것|않는다|않습니다)/g, " not "],
];

const cache = new Map<string, Word>();

export function readWords(text: string): Word[] {
  let plain = text.normalize("NFKC");
  for (const [phrase, replacement] of PHRASES) plain = plain.replace(phrase, replacement);
  return (plain.match(WORD) ?? []).map(toWord);
}

/** How much sharing this term says about sharing a subject. */
export function weightOf(term: string): number {
  return COMMON.has(term) || term.length === 1 || isNumber(term) ? 0.45 : 1;
}

export function isNumber(text: string): boolean {
  const first = text.charCodeAt(0);
  return first >= 48 && first <= 57;
}

function toWord(written: string): Word {
  let word = cache.get(written);
  if (word === undefined) {
    if (cache.size >= CACHE_SIZE) cache.clear();
    word = { written, text: written.toLowerCase(), terms: termsOf(written) };
    cache.set(written, word);
  }
  return word;
}

function termsOf(written: string): string[] {
  const text = written.toLowerCase();
  if (isNumber(text)) return [text];
  if (IDENTIFIER.test(written) && !SAME_AS.has(rootOf(text))) {
    return tokenize(written).flatMap((term) => (FILLERS.has(term) ? [] : (SAME_AS.get(term) ?? term)));
  }
  if (!/^\w/.test(text) || text === "insteadof" || NEGATORS.has(text) || LEADING_NEGATORS.has(text)) return [];
  if (STOP_WORDS.has(text)) return [];
  const root = rootOf(text);
  return FILLERS.has(root) ? [] : [SAME_AS.get(root) ?? root];
}

/** A text without what cannot change its meaning: letter case, spacing, quoting, emphasis and the last full stop. */
export function canonicalText(text: string): string {
  const words = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[`"“”]|\*\*(?=\w)|(?<=\w)\*\*/g, "")
    .replaceAll("’", "'")
    .split(/\s+/)
    .filter((word) => word !== "" && word !== "the");
  return words.join(" ").replace(/(?<=[^\s.!。])[.!。]{1,2}$/, "");
}
