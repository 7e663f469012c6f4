import { maskAsides } from "./mask.js";
import { verbOf } from "./verbs.js";

const AUXILIARY =
  /^(?:is|are|was|were|has|have|had|does|do|did|can|cannot|could|may|might|must|should|will|would|\w+n['’]t)$/i;
const BEFORE_NOUN =
  /^(?:the|a|an|of|for|in|on|with|without|to|from|by|at|as|and|or|no|any|each|every|its|their|our|all|new|per|via|vs|into|\d+)$/i;
const OPENS_OBJECT =
  /^(?:the|a|an|to|in|on|with|from|into|it|its|their|them|no|not|every|all|only|when|if|as|up|out|back|at|after|before|that|[`"~\d].*)$/i;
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

/** Whether a subject and a finite verb come before any subordinate clause. */
function hasSubjectAndVerb(words: readonly string[]): boolean {
  for (const [index, word] of words.entries()) {
    if (SUBORDINATOR.test(word)) return false;
    if (index === 0) continue;
    if (AUXILIARY.test(word)) return true;
    const [before = "", after = ""] = [words[index - 1], words[index + 1]];
    if (BEFORE_NOUN.test(before) || after === "" || word !== word.toLowerCase()) continue;
    const form = verbOf(word)?.form;
    if (form === "present" && !/^(?:of|for|and|or)$/.test(after)) return true;
    if (form === "past" && !/^(?:by|via|during|for)$/.test(after)) return true;
    if (form === "base" && (/[^s]s$|^(?:we|they|you)$/i.test(before) || ADVERB.test(before))) return true;
  }
  return false;
}

/** "Pin the version", "Never push to main", "When it fails, retry once". */
export function isInstruction(text: string): boolean {
  const words = wordsOf(mainClause(text));
  if (/^(?:do not|don['’]t|never|always|avoid) /i.test(words.join(" "))) return true;
  const [first = "", ...rest] = ADVERB.test(words[0] ?? "") ? words.slice(1) : words;
  if (verbOf(first)?.form !== "base" || rest.length === 0) return false;
  // "Test helpers break under isolation" opens with a noun that is also a verb.
  if (OPENS_OBJECT.test(rest[0] ?? "") || /^(?:use|keep|prefer|add|remove|make|treat|move)$/i.test(first)) return true;
  return !/^(?:of|for)$/.test(rest[0] ?? "") && !hasSubjectAndVerb([first, ...rest.slice(0, 6)]);
}

/** "Pinned the version": a log entry with its subject left out. */
export function isReport(text: string): boolean {
  const [first = "", second = ""] = wordsOf(text);
  return verbOf(ADVERB.test(first) ? second : first)?.form === "past";
}

/** A subject and what it does, as opposed to a label or a fragment. */
export function isStatement(text: string): boolean {
  const words = wordsOf(mainClause(text));
  const opensWithVerb =
    verbOf(words[0] ?? "")?.form === "present" &&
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

/** "Used X" and "We chose X" as "Use X" and "Choose X", with the verbs that "and" joins to them. */
export function asInstruction(text: string): string {
  const bare = text.replace(
    /^(?:We|I) (?:(?:decided|chose|opted|had|need|have) to |now |will )?|^(?:Decided|Chose|Opted|Had) to /,
    "",
  );
  if (!isReport(bare)) return bare !== text && isInstruction(bare) ? capitalize(bare) : text;
  let first = true;
  const converted = bare.replace(
    /(^(?:\w+ly )?|,? (?:and|then) )([\w-]+)(?= (\S+))/g,
    (whole, before: string, word: string, next: string) => {
      const verb = verbOf(word);
      const converts = verb?.form === "past" && (first || OPENS_OBJECT.test(next));
      first = false;
      return converts ? before + verb.base : whole;
    },
  );
  return capitalize(converted);
}

/** Leaves names such as `iOS`, `tsx` in code and `package.json` as they are. */
export function capitalize(text: string): string {
  return text.replace(/^(?!(?:npm|pnpm|npx|git)\b)[a-z](?=[a-z'’-]*(?:[\s,]|$))/, (letter) => letter.toUpperCase());
}

/** For the middle of a sentence. Only words known not to be names lose their capital. */
export function uncapitalize(text: string): string {
  const [first = ""] = text.split(/[\s,]/);
  const common =
    verbOf(first) || BEFORE_NOUN.test(first) || ADVERB.test(first) || SUBORDINATOR.test(first) || AUXILIARY.test(first);
  return common && /^[A-Z][^A-Z]*$/.test(first) ? first.toLowerCase() + text.slice(first.length) : text;
}

/** Titles and cues are English. Other languages would give wrong cuts and types, so they give nothing. */
export function isEnglish(text: string): boolean {
  const prose = text.replace(/`[^`]*`/g, "");
  const foreign = prose.match(
    /(?![a-z])\p{L}|\b(?:der|die|das|und|nicht|les|des|est|pour|une|el|los|que|para|una|het|een|não)\b/giu,
  );
  return (foreign?.length ?? 0) <= Math.max(1, prose.length / 100);
}
