import { STOP_WORDS, stem } from "@mem/core/internal/text";
import {
  actionOf,
  CONNECTIVES,
  DETERMINERS,
  FILLER,
  NOUNS_TOO,
  PARTICLES,
  PHRASAL_VERBS,
  VAGUE,
} from "./vocabulary.js";

/** A task's wording in parts: "Draft | the release notes | for 2.1 from the merged pull requests". */
export interface TaskWording {
  verb?: string;
  /** The group of synonyms that its verb, or a noun such as "deployment", belongs to. */
  action?: string;
  /** The actions of later clauses, as in "read the log and write the notes". */
  laterActions: string[];
  /** What it is done to, with the most telling word last. */
  object: string[];
  context: string[];
}

const WORD = /[\p{L}\p{N}\p{M}_]+|[,;:.!?(\n]/gu;
const MAX_WORDS = 60;
const MAX_OBJECT_WORDS = 5;
const FARTHEST_PARTICLE = 6;
// Addresses, paths, versions and ids differ on each occasion, and are the likeliest to be private.
const PARTICULAR = /[@\\=]|:\/\/|^[~.]?\/|\/.*[/.]|\d{3}|^\W?v?\d|^.{40}/;
const UNSPACED_SCRIPT = /[\u2e80-\ud7ff]/;
const PARTICIPLE_OR_ADVERB = /^[a-z]{3,}(?:[^e]ed|ing|ly)$/;
const CLAUSE_START = /^(?:and|then|[,;.\n])$/;
const ACTION_NOUN = /(?:[st]ion|ment|al|ysis|ison|backup|cleanup|rollback)$/i;

export function readTask(text: string): TaskWording {
  const words = joinPhrasalVerbs(wordsOf(text));
  const start = Math.max(0, words.findIndex(isContent));
  const verb = isVerb(words, start) ? words[start]?.toLowerCase() : undefined;
  const [first = [], second = [], ...rest] = phrasesOf(words.slice(verb ? start + 1 : start));
  let action = verb && actionOf(verb);
  let object = first.slice(-MAX_OBJECT_WORDS);
  const context = first.slice(0, -MAX_OBJECT_WORDS);

  // "A translation of the notes" and "database restore" name their action with a noun.
  const last = object.at(-1) ?? "";
  const named = actionOf(last);
  const isAction = named && (verb ? action === "create" && ACTION_NOUN.test(last) : true);
  if (isAction) action = named;
  if (isAction && !verb) context.push(...object.splice(-1));

  // "Notes" or "a bug" says little until the next phrase says which.
  const telling = object.filter((word) => !isIncidental(word));
  const isThin = telling.length <= 1;
  const borrowed = isThin ? second.splice(-2) : [];
  const isVague = telling.every((word) => VAGUE.has(stem(word.toLowerCase())));
  context.push(...object.filter((word) => telling.length > 0 && isIncidental(word)));
  if (telling.length > 0) object = telling;
  object = isVague ? [...object, ...borrowed] : [...borrowed, ...object];
  const laterActions = words.flatMap((word, i) =>
    i > start && CLAUSE_START.test(words[i - 1] ?? "") ? (actionOf(word) ?? []) : [],
  );
  return { verb, action: action || undefined, laterActions, object, context: [...context, ...second, ...rest.flat()] };
}

function wordsOf(text: string): string[] {
  const general = text.replace(/\S+/g, (chunk) =>
    PARTICULAR.test(chunk) && !UNSPACED_SCRIPT.test(chunk) ? "" : chunk,
  );
  return (general.match(WORD) ?? []).slice(0, MAX_WORDS);
}

/** Makes one word of "back up", and of "roll the service back". */
function joinPhrasalVerbs(words: readonly string[]): string[] {
  const joined = [...words];
  for (const [i, word] of joined.entries()) {
    if (DETERMINERS.has(joined[i - 1]?.toLowerCase() ?? "")) continue;
    const root = stem(word.toLowerCase());
    const reach = DETERMINERS.has(joined[i + 1] ?? "") ? FARTHEST_PARTICLE : 1;
    const verbs = joined.slice(i + 1, i + 1 + reach).map((next) => PHRASAL_VERBS.get(`${root} ${next.toLowerCase()}`));
    const at = verbs.findIndex((verb) => verb !== undefined);
    if (at < 0) continue;
    joined[i] = verbs[at] ?? word;
    // A particle further on still ends the phrase before it.
    joined.splice(i + 1 + at, 1, ...(at > 0 ? [":"] : []));
  }
  return joined;
}

function isContent(word: string): boolean {
  const lower = word.toLowerCase();
  return /[\p{L}\p{N}]/u.test(word) && !STOP_WORDS.has(lower) && !FILLER.has(stem(lower));
}

/** An unknown word is taken for a verb by its ending, or by what follows it. */
function isVerb(words: readonly string[], index: number): boolean {
  const [before = "", word = "", next = ""] = [-1, 0, 1].map((step) => words[index + step]?.toLowerCase());
  if (DETERMINERS.has(before)) return false;
  // "Load balancer certificate rotation" has its action in a noun.
  const [phrase = []] = phrasesOf(words.slice(index));
  const last = phrase.length > 1 ? (phrase.at(-1) ?? "") : "";
  if (NOUNS_TOO.has(word) && ACTION_NOUN.test(last) && actionOf(last)) return false;
  return actionOf(word) !== undefined || /^[a-z]{2,}[^e]ed$/.test(word) || DETERMINERS.has(next) || PARTICLES.has(next);
}

function isIncidental(word: string): boolean {
  return PARTICIPLE_OR_ADVERB.test(word);
}

/** The runs of content words between connectives, articles and punctuation. */
function phrasesOf(words: readonly string[]): string[][] {
  const phrases: string[][] = [[]];
  for (const word of words) {
    const lower = word.toLowerCase();
    const current = phrases.at(-1) ?? [];
    // In "tests covering the parser", the participle starts a new phrase.
    if (DETERMINERS.has(lower) && current.length > 1 && PARTICIPLE_OR_ADVERB.test(current.at(-1) ?? "")) current.pop();
    if (CONNECTIVES.has(lower) || DETERMINERS.has(lower) || !/[\p{L}\p{N}]/u.test(word)) phrases.push([]);
    else if (isContent(word)) current.push(word);
  }
  return phrases.filter((phrase) => phrase.length > 0);
}
