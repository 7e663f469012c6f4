import { splitAtVerb } from "../english/grammar.js";
import { maskAsides, replaceInProse } from "../english/mask.js";
import { verbOf } from "../english/verbs.js";
import { withoutEnding } from "./tidy.js";

export const LONGEST_TITLE = 120;

const STRONG_BREAK = /[;:] | [—–→-] | -> |, (?:so|but) (?!that)/g;
// No cut comes before "if", "when" or "unless": a rule without its condition is another rule.
const WEAK_BREAK =
  /,? (?:because|since|so that|so|(?<=, )while|while(?= still| preserving| keeping| maintaining)|whereas|due to|as this|in order to|to (?:avoid|prevent|ensure|keep|match|make|allow|enable|preserve|maximize|stay))\s|, (?:which|where|and (?:then|the|it|a|we)|then|with|including|as|e\.g\.|i\.e\.|\w{2,}ing)\s| (?:and then|and only|by \w{2,}ing)\s|, and (?=[\w-]+ (?:the|a|an|after|before)\b)/g;
const PURPOSE = /(?<=`|[a-z]s|[a-z]{3}(?:ion|ent)) to ([a-z]+) /g;
const NEEDS_INFINITIVE =
  /\b(?:caus|forc|allow|enabl|requir|want|need|expect|tell|instruct|fail|tri|seem|continu|updat|chang|ha[sd]\b|is\b|was\b)/i;
/** The last resort, for a sentence that is too long and has no other joint. */
const TRAILING_PHRASE = /(?<=\b(\w+s|\w+ion)|`) (?:from|in|during|across) (?:the|a|an|some) /g;
// "Never use X to parse Y" must not become "Never use X", nor "It works, but only once" "It works".
const NEGATION = /\b(?:never|not|no|avoid)\b|n't\b/i;
const ONLY_EXPLAINS = /^,|because|since|so\b|due to/;
const QUALIFIES = /^(?:, but |[^\w]+(?:and )?(?:only|except|unless|until)\b)/;
const PREAMBLE =
  /^(?:Since|Because|Although|While|Per) [^,]*, |^(?:Analyzed|Investigated|Diagnosed|Reviewed) [^,]*? and (?=\w+ed )/g;
const PROBLEM_TO_REMEDY = /^((?:[^\s→]+ ){4,}[^\s→]+) → (?=(?:[^\s→]+ ){4}[^→]*$)/;
const PARENTHESIS = /\s\((?!not\b)[^()]*\)/g;
const LOCATION = / in `[^`\s]*\/[^`\s]*`(?=:|\.?$| to | for | with )/g;
const PATH = /`(?:[\w.@-]+\/){2,}([\w.-]+\.\w+)`/g;

export interface Clause {
  text: string;
  /** It does not open its sentence. */
  later: boolean;
  /** Something was left out to make it shorter. */
  cut: boolean;
}

/** Every way to quote a sentence that starts and ends at a clause boundary. */
export function clausesOf(sentence: string): Clause[] {
  const whole = withoutEnding(sentence.replace(PATH, "`$1`"));
  const lean = withoutEnding(replaceInProse(sentence.replace(LOCATION, ""), PARENTHESIS, "").replace(PATH, "`$1`"));
  const clauses = stretchesOf(lean);
  return lean === whole ? clauses : [...clauses, ...stretchesOf(whole).map((clause) => ({ ...clause, cut: true }))];
}

function stretchesOf(sentence: string): Clause[] {
  const text = sentence.replace(PROBLEM_TO_REMEDY, "$1; ");
  const mask = maskAsides(text);
  const strong = [...mask.matchAll(STRONG_BREAK)].slice(0, 4);
  const purposes = [...mask.matchAll(PURPOSE)].filter(
    ({ index, 1: word = "" }) =>
      index > 50 && verbOf(word)?.form === "base" && !NEEDS_INFINITIVE.test(mask.slice(0, index)),
  );
  const weak = [...mask.matchAll(WEAK_BREAK), ...purposes].slice(0, 8);
  const starts = [0, ...[...strong, ...mask.matchAll(PREAMBLE)].map((found) => found.index + found[0].length)];
  const tails = [...mask.matchAll(TRAILING_PHRASE)].filter(
    ({ index, 1: before = "" }) =>
      text.length > LONGEST_TITLE && index > 75 && !/^(?:base|past|gerund)$/.test(verbOf(before)?.form ?? ""),
  );
  const safe = [...weak, ...tails.slice(0, 3)].filter(
    ({ 0: joint, index }) => ONLY_EXPLAINS.test(joint) || !NEGATION.test(mask.slice(0, index)),
  );
  const ends = [...strong, ...safe]
    .filter(({ index }) => !QUALIFIES.test(mask.slice(index)))
    .map(({ index }) => index)
    .concat(text.length);
  const subject = splitAtVerb(text)?.subject ?? "";
  const named = (clause: string): string =>
    /^[^,]{1,40}$/.test(subject) ? clause.replace(/^(?:it|they)(?= )/, () => subject) : clause;
  return starts.flatMap((start) =>
    ends
      .filter((end) => end > start)
      .map((end) => ({ text: named(withoutEnding(text.slice(start, end))), later: start > 0, cut: end < text.length })),
  );
}

/** The words before the first strong break, which must make a clause for the whole to be one. */
export function firstClause(text: string): string {
  return text.slice(0, [...maskAsides(text).matchAll(STRONG_BREAK)][0]?.index);
}
