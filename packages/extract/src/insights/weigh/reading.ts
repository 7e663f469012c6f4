import { tokenize } from "@mem/core/text";
import { isEnglish } from "../english/grammar.js";
import { verbOf } from "../english/verbs.js";
import { hasRole, type Passage, type Sentence, textOf } from "../read/passage.js";
import { hasCue, signCount } from "./cues.js";

/** A long passage meets more cues by chance, so only this many sentences count. */
const WINDOW = 4;

/** A passage, with what is known of it from the rest of its item. */
export interface Reading {
  passage: Passage;
  /** The sentences that carry the lesson. */
  core: Sentence[];
  text: string;
  /** Each term with its weight, which is higher the rarer it is in the item. Their squares add up to 1. */
  terms: Map<string, number>;
  passageCount: number;
}

/** The passages that could hold a lesson at all. */
export function readingsOf(passages: readonly Passage[]): Reading[] {
  const all = passages.map((passage) => {
    const core = coreOf(passage);
    const text = textOf({ ...passage, sentences: core });
    return { passage, core, text, words: [...new Set(tokenize(text))] };
  });
  const counts = new Map<string, number>();
  for (const { words } of all) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  // The constant keeps shared terms from counting for nothing in an item of a few lines.
  const rarity = (word: string): number => Math.log((all.length + 50) / (counts.get(word) ?? 1));
  return all
    .filter((each) => each.words.length > 2 && saysSomething(each))
    .map(({ words, ...reading }) => {
      const length = Math.hypot(...words.map(rarity));
      return {
        ...reading,
        terms: new Map(words.map((word) => [word, rarity(word) / length])),
        passageCount: all.length,
      };
    });
}

/** Whether it has both a problem and its fix, or a decision and its reason. */
export function isJoined(passage: Passage): boolean {
  return hasRole(passage, "fix", "reason") && new Set(passage.sentences.map(({ role }) => role)).size > 1;
}

/** From 0 to 1. */
export function likeness(a: Reading["terms"], b: Reading["terms"]): number {
  let sum = 0;
  for (const [term, weight] of a) sum += weight * (b.get(term) ?? 0);
  return sum;
}

function saysSomething({ passage, core, text }: Pick<Reading, "passage" | "core" | "text">): boolean {
  const isPassing = hasCue(text, "passing") && !hasCue(text, "cause") && !hasCue(text, "rule");
  const isDismissed = passage.sentences.some(({ role, text }) => role === "fix" && hasCue(text, "dismissed"));
  const isEmpty = hasCue(text, "nothing") || hasCue(core[0]?.text ?? "", "nothing") || hasCue(text, "template");
  const isApplause = hasCue(text, "applause") && !hasCue(text, "failure") && !/\bbecause\b/.test(text);
  const opening = verbOf(core[0]?.text.split(" ")[0] ?? "");
  const isProcedure = passage.section !== "decision" && core[1]?.listed && opening?.form === "base";
  return !isProcedure && !isPassing && !isDismissed && !isEmpty && !isApplause && isEnglish(text);
}

function coreOf({ sentences }: Passage): Sentence[] {
  const told = sentences.filter(({ role }) => role !== "context" && role !== "cost");
  if (told.length === 0) return sentences.slice(0, WINDOW);
  if (told.length <= WINDOW) return told;
  if (told.some(({ role }) => role !== told[0]?.role)) {
    const seen = new Map<string, number>();
    return told.filter(({ role }) => (seen.set(role, (seen.get(role) ?? 0) + 1).get(role) ?? 0) <= 3);
  }
  const signs = told.map(({ text }) => signCount(text));
  const totals = signs.map((_, start) => signs.slice(start, start + WINDOW).reduce((sum, count) => sum + count, 0));
  const start = told.some(({ listed }) => listed) ? 0 : totals.indexOf(Math.max(...totals));
  return told.slice(start, start + WINDOW);
}
