import { PROHIBITION } from "@mem/core/internal";
import { isClause, pointsBack } from "../english/grammar.js";
import { codeSpans, maskAsides } from "../english/mask.js";
import type { Passage, Sentence } from "../read/passage.js";
import { hasCue } from "./cues.js";

const LESSON_LIST = /\b(?:lessons?|learn(?:ed|t|ings?)|insights?|takeaways?|gotchas?|pitfalls?)\b/i;
const LEARNED =
  /\b(?:we|I)(?:'ve| have| also)? (?:learn(?:ed|t)|discovered|found (?:out|that)|reali[sz]ed)\b|^(?:it )?turn(?:s|ed) out\b|^(?:learn(?:ed|t)|discovered) that\b|^TIL\b|\bwork(?:s|ed)(?: \w+)? because\b/i;
const ADVICE = new RegExp(
  String.raw`^(?:[^,]{1,60}, )?(?:(?:we|you) (?:should |must )?)?(?:${PROHIBITION}|always|prefer)\b`,
  "i",
);
const REASON = /\b(?:because|since|otherwise|or else)\b|[:;—] (?:it|they|that) /i;
const RULE = /\b(?:must|should) (?:always|never)\b|\bfundamental\b|\banti-pattern\b|\b(?:causes|breaks)\b/i;
const ALTERNATIVE = /\binstead\b(?! of)/i;
const LONGEST_NOTE = 20;

/**
 * Marks the passages that their author offers as lessons, which need no other merit, and gives each such statement
 * of a paragraph its own passage. It takes the passages of one file.
 */
export function withDeclarations(passages: readonly Passage[]): Passage[] {
  const isNote = isPlainNote(passages);
  return passages.flatMap((passage) => {
    const { section, form } = passage;
    if (section === "routine" || form !== "prose") return [passage];
    const declares = ({ text }: Sentence): boolean => isExplicit(text) || (isNote && isMarked(text));
    return split(passage, declares).map((part) => ({
      ...part,
      declared: isListed(passage) || part.sentences.some(declares),
    }));
  });
}

/** Whether this very sentence is what makes its passage a declared lesson. */
export function isOffered(text: string, passage: Passage): boolean {
  return passage.declared === true && (isListed(passage) || isExplicit(text) || isMarked(text));
}

function isListed({ section, sectionName }: Passage): boolean {
  return (section === "lesson" || section === "problem") && LESSON_LIST.test(sectionName);
}

/**
 * Whether it comes from short notes. There "always" and "could" signal a lesson; in a specification they are
 * everywhere.
 */
function isPlainNote(passages: readonly Passage[]): boolean {
  if (passages.length > LONGEST_NOTE) return false;
  if (passages.some(({ sentences }) => sentences.some(({ text }) => LEARNED.test(text)))) return true;
  const headings = new Set(passages.map(({ sectionName, topic }) => topic || sectionName).filter(Boolean));
  return headings.size <= 1 && passages.every(({ section, form }) => form !== "task" && section !== "routine");
}

function isExplicit(text: string): boolean {
  const prose = maskAsides(text);
  return LEARNED.test(prose) || (ADVICE.test(prose) && REASON.test(prose)) || hasCue(text, "gain");
}

function isMarked(text: string): boolean {
  const prose = maskAsides(text);
  const marked = (["technique", "target", "proposal"] as const).some((cue) => hasCue(text, cue));
  return (marked || ADVICE.test(prose) || RULE.test(prose)) && isClause(text);
}

function split(passage: Passage, declares: (sentence: Sentence) => boolean): Passage[] {
  if (passage.lead || passage.sentences.some(({ role, listed }) => role !== "statement" || listed)) return [passage];
  const parts: Sentence[][] = [];
  for (const sentence of passage.sentences) {
    const part = parts.at(-1);
    if (part && !(declares(sentence) && part.some(declares) && standsApart(sentence, part))) part.push(sentence);
    else parts.push([sentence]);
  }
  if (parts.length < 2) return [passage];
  return parts.map((sentences) => ({ ...passage, sentences, line: sentences[0]?.from ?? passage.line }));
}

function standsApart({ text }: Sentence, earlier: readonly Sentence[]): boolean {
  const sharesCode = codeSpans(text).some((code) => earlier.some((other) => other.text.includes(code)));
  return !sharesCode && !ALTERNATIVE.test(text) && (!pointsBack(text) || LEARNED.test(text));
}
