import { PROHIBITION } from "@mem/core/internal";
import { STOP_WORDS } from "@mem/core/internal/text";
import { maskAsides } from "./mask.js";
import { verbOf } from "./verbs.js";

const AUXILIARY =
  /^(?:is|are|was|were|has|have|had|does|do|did|can|cannot|could|may|might|must|should|will|would|\w+n['’]t)$/i;
const BEFORE_NOUN =
  /^(?:the|a|an|of|for|in|on|with|without|to|from|by|at|as|and|or|no|any|each|every|its|their|our|all|new|per|via|vs|into|\d+|.*['’]s)$/i;
const OPENS_OBJECT =
  /^(?:the|a|an|to|in|on|with|from|into|it|its|their|them|no|not|every|all|only|when|if|as|up|out|back|at|after|before|that|[`"~\d].*)$/i;
const OPENS_AS_RULE = new RegExp(`^(?:always|${PROHIBITION}) `, "i");
const ARTICLE = /^(?:the|an?|its|their|every|each|itself)$/;
const SUBORDINATOR = /^(?:that|which|who|where|when|while|if|because|since|so|unless|after|before|until)$/i;
const ADVERB = /^(?:always|never|only|just|also|then|first|still|now|already|\w{3,}ly)$/i;
const OPENING_CONDITION =
  /^(?:when|if|before|after|for|in|on|once|since|because|although|while|to|without|with|during|unless|as|per)\b[^,]*,\s+/i;
const POINTS_BACK =
  /^(?:this|that|these|those|it|its|they|their|them|both|such|here|there|also|but|and|or|so|then|however|therefore|thus|otherwise|instead|only (?:then|afterward)|doing so|same|each|neither|either|another|the (?:same|former|latter|above|other|rest|first|second|only|fix|change|result))\b/i;

function wordsOf(text: string): string[] {
  return maskAsides(text)
    .replace(/\s\(X*\)/g, "")
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map((word) => word.replace(/[.:!]$/, ""));
}

/** The clause after an opening "When …," or "For …,". */
function mainClause(text: string): string {
  return text.slice(OPENING_CONDITION.exec(maskAsides(text))?.[0].length ?? 0);
}

/** The position of the finite verb that follows a subject, before any subordinate clause; -1 if there is none. */
function verbPosition(words: readonly string[]): number {
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    // "Mocks that return objects hide bugs": the first verb belongs to the subject.
    if (index > 0 && index < 4 && /^(?:that|which)$/.test(word) && verbOf(words[index + 1] ?? "")) index += 2;
    else if (SUBORDINATOR.test(word)) break;
    else if (index > 0 && isFiniteVerb(words, index)) return index;
  }
  return -1;
}

function isFiniteVerb(words: readonly string[], index: number): boolean {
  const [before = "", word = "", after = "", later = ""] = words.slice(index - 1, index + 3);
  if (AUXILIARY.test(word)) return true;
  if (BEFORE_NOUN.test(before) || after === "" || word !== word.toLowerCase()) return false;
  if (word === "cut" || word === "hit") return true;
  if (/^(?:read|put|split|reset)$/.test(word) && OPENS_OBJECT.test(after) && index > 1) return true;
  // A word that takes an object is a verb, whether or not it is in the list.
  if (ARTICLE.test(after) && /(?:ed|[^s']s)$|^(?:put|set|read)$/.test(word) && !STOP_WORDS.has(word)) return true;
  const form = verbOf(word)?.form;
  // In "the tests mostly call helpers", "tests" is the subject.
  if (form === "present" && ADVERB.test(after) && verbOf(later)?.form === "base") return false;
  if (form === "present") return !/^(?:of|for|and|or|are|were|have)$/.test(after);
  if (form === "past") return !/^(?:by|via|for)$/.test(after);
  return form === "base" && (/[^s]s$|^(?:we|they|you)$/i.test(before) || ADVERB.test(before));
}

function hasSubjectAndVerb(words: readonly string[]): boolean {
  return verbPosition(words) > 0;
}

/** "Pin the version", "Never push to main", "When it fails, retry once". */
export function isInstruction(text: string): boolean {
  const words = wordsOf(mainClause(text));
  if (OPENS_AS_RULE.test(words.join(" "))) return true;
  const [first = "", ...rest] = ADVERB.test(words[0] ?? "") ? words.slice(1) : words;
  if (
    !isCommonWord(first) &&
    /^[A-Z][a-z]+$/.test(first) &&
    !/(?:ing|ed|s)$/.test(first) &&
    ARTICLE.test(rest[0] ?? "")
  )
    return !hasSubjectAndVerb(rest);
  if (verbOf(first)?.form !== "base" || rest.length === 0) return false;
  // "Test helpers break under isolation" opens with a noun that is also a verb.
  if (OPENS_OBJECT.test(rest[0] ?? "") || /^(?:use|keep|prefer|add|remove|make|treat|move)$/i.test(first)) return true;
  return !/^(?:of|for)$/.test(rest[0] ?? "") && !hasSubjectAndVerb([first, ...rest.slice(0, 6)]);
}

/** "Pinned the version": a log entry with its subject left out. */
export function isReport(text: string): boolean {
  const words = wordsOf(text);
  const [first = "", ...rest] = ADVERB.test(words[0] ?? "") ? words.slice(1) : words;
  // In "Cached files are stale" the participle only describes the subject.
  const verb = verbPosition([first, ...rest.slice(0, 4)]);
  return verbOf(first)?.form === "past" && !AUXILIARY.test(rest[verb - 1] ?? "");
}

/** A subject and what it does, as opposed to a label or a fragment. */
export function isStatement(text: string): boolean {
  const words = wordsOf(mainClause(text));
  const opensWithVerb =
    verbOf(words[0] ?? "")?.form === "present" &&
    !/^(?:to|that|which|of|in|from)$/.test(words[1] ?? "") &&
    !AUXILIARY.test(words[1] ?? "") &&
    verbOf(words[1] ?? "")?.form !== "base";
  return !opensWithVerb && !AUXILIARY.test(words[0] ?? "") && hasSubjectAndVerb(words);
}

export function isClause(text: string): boolean {
  return isStatement(text) || isInstruction(text) || isReport(text);
}

/** Whether it opens with a word that needs the sentence before it. */
export function pointsBack(text: string): boolean {
  if (/^(?:each|both|either|neither|another) (?!is|are|has|have|one|of)|^there (?:is|are) no/i.test(text)) return false;
  return POINTS_BACK.test(text) || /^(?:since|because|when|if) (?:this|it|they|that)\b/i.test(text);
}

/** Leaves names such as `iOS`, `tsx` in code and `package.json` as they are. */
export function capitalize(text: string): string {
  return text.replace(/^(?!(?:npm|pnpm|npx|git)\b)[a-z](?=[a-z'’-]*(?:[\s,]|$))/, (letter) => letter.toUpperCase());
}

export function isCommonWord(word: string): boolean {
  return (
    verbOf(word) !== undefined || STOP_WORDS.has(word.toLowerCase()) || BEFORE_NOUN.test(word) || ADVERB.test(word)
  );
}

/** Titles and cues are English. Other languages would give wrong cuts and types, so they give nothing. */
export function isEnglish(text: string): boolean {
  const prose = text.replace(/`[^`]*`/g, "");
  const foreign = prose.match(
    /(?![a-z])\p{L}|\b(?:der|die|das|und|nicht|les|des|est|pour|une|el|los|que|para|una|het|een|não)\b/giu,
  );
  return (foreign?.length ?? 0) <= Math.max(1, prose.length / 100);
}
