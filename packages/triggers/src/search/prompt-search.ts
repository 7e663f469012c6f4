import { append, OUTSIDE_TITLE, type PromptIndex, postingsOf, SLOTS } from "./prompt-index.js";
import { WEIGHTS, type Word, weighWords } from "./weigh-words.js";

interface Match {
  word: Word;
  slot: number;
  rarity: number;
}

const PROMPT_CHARACTERS = 4000;
const CLAUSE_WORDS = 10;
const SHORT_PROMPT_TERMS = 20;
const PHRASE_BONUS = 1;
const CONFIDENT_SCORE = 1.7;
const QUESTION = /^\s*(?:how|where|which|when|should)\b/i;

/**
 * Only the confident ones, best first. `place` is the position in the indexed list; `words` are the prompt's own
 * words that it shares.
 */
export function searchPrompt(index: PromptIndex, prompt: string): { place: number; words: string[] }[] {
  const words = weighWords(headAndTail(prompt));
  const terms = new Set(words.map(({ term }) => term));
  const postingsByTerm = new Map([...terms].map((term) => [term, postingsOf(index, term)]));
  const matchesById = new Map<number, Match[]>();
  for (const word of words) {
    const postings = postingsByTerm.get(word.term) ?? [];
    // From 1 for a term of one memory down to about a half for a term of all. It stays near 1 in a tiny store.
    const rarity = 1 - Math.log(postings.length) / Math.log(index.count + 10) / 2;
    for (const posting of postings) {
      append(matchesById, Math.floor(posting / SLOTS), { word, slot: posting % SLOTS, rarity });
    }
  }
  // A long text has more chances to share words by accident, so it must share more.

  const needed = CONFIDENT_SCORE * Math.max(1, terms.size / SHORT_PROMPT_TERMS) ** 0.25;
  return [...matchesById]
    .filter((entry) => entry[1].length > 1)

    .map(([id, matches]) => ({ place: index.places[id] ?? 0, ...bestClause(matches, index.titleWeights[id] ?? 0) }))
    .filter(
      ({ score, clause }) =>
        score >= needed || (score > 0 && QUESTION.test(prompt) && isAskedOutright(clause, words.length)),
    )
    .sort((a, b) => b.score - a.score || a.place - b.place)
    .map(({ place, clause }) => ({ place, words: clause.map(({ word }) => word.text) }));
}

/** A question whose every word is in the title, two of them side by side, asks for that very memory. */
function isAskedOutright(clause: Match[], wordCount: number): boolean {
  const follows = (match: Match, at: number): boolean => at > 0 && match.slot === (clause[at - 1]?.slot ?? 0) + 1;
  return clause.length === wordCount && clause.every(({ slot }) => slot !== OUTSIDE_TITLE) && clause.some(follows);
}

/** The request comes before or after a long paste, seldom inside it. */
function headAndTail(prompt: string): string {
  const half = PROMPT_CHARACTERS / 2;
  return prompt.length <= PROMPT_CHARACTERS ? prompt : `${prompt.slice(0, half)}\n${prompt.slice(-half)}`;
}

/** Only words that stand close together in the prompt add up. */
function bestClause(matches: Match[], titleWeight: number): { score: number; clause: Match[] } {
  let best = { score: 0, clause: [] as Match[] };
  for (const [at, first] of matches.entries()) {
    const clause: Match[] = [];
    let end = 0;
    for (const match of matches.slice(at, at + CLAUSE_WORDS)) {
      const { term, start, width } = match.word;
      if (start >= first.word.start + CLAUSE_WORDS) break;
      if (start < end || clause.some(({ word }) => word.term === term)) continue;
      clause.push(match);
      end = start + width;
    }
    const score = scoreClause(clause, titleWeight);
    if (score > best.score) best = { score, clause };
  }
  return best;
}

/** The weight of the shared words and phrases, reduced when they are only a small part of what the title says. */
function scoreClause(clause: Match[], titleWeight: number): number {
  if (clause.length < 2 || clause.every(({ word }) => word.weight === WEIGHTS.weak)) return 0;
  let shared = 0;
  let evidence = 0;
  for (const [at, match] of clause.entries()) {
    const weight = match.slot === OUTSIDE_TITLE ? match.word.weight / 2 : match.word.weight;
    const previous = clause[at - 1];
    shared += weight;
    evidence += weight * match.rarity;
    if (previous && isPhrase(previous, match)) evidence += PHRASE_BONUS;
  }
  return evidence * Math.sqrt(Math.min(1, shared / titleWeight));
}

/** Whether one word follows the other in both the prompt and the title. Weak words make no phrase. */
function isPhrase({ word, slot }: Match, next: Match): boolean {
  if (next.slot === OUTSIDE_TITLE || Math.min(word.weight, next.word.weight) === WEIGHTS.weak) return false;
  return next.slot === slot + word.width && next.word.start === word.start + word.width;
}
