import { tokenize } from "@mem/core/text";
import { shortHash } from "../hash.js";
import { readTask } from "./read-task.js";
import { spelledOut } from "./vocabulary.js";

const MAX_TERMS = 40;
const CONTEXT_WEIGHT = 0.5;

/** The likeness from which two tasks are of one kind. */
export const SAME_KIND = 0.5;

/**
 * `action|object terms|context terms`, or `""` when the text says nothing. Each term is 16 bits of a hash, which
 * is enough to compare two short texts and too little to give back a secret. Sorting drops the word order.
 */
export function fingerprintOf(text: string, tags: readonly string[] = []): string {
  const { action, object, context } = readTask(text);
  const objectTerms = hashTerms(object);
  if (objectTerms.length === 0) return "";
  const contextTerms = hashTerms([...tags, ...context]).filter((term) => !objectTerms.includes(term));
  return [action ? shortHash(action, 4) : "", objectTerms.join(" "), contextTerms.join(" ")].join("|");
}

/** From 0 to 1. */
export function likeness(a: string, b: string): number {
  const [first, second] = [parse(a), parse(b)];
  let shared = 0;
  for (const [term, weight] of first.weights) shared += weight * (second.weights.get(term) ?? 0);
  const cosine = shared / (Math.hypot(...first.weights.values()) * Math.hypot(...second.weights.values()) || 1);
  return first.action && second.action && first.action !== second.action ? cosine * 0.5 : cosine;
}

function hashTerms(words: readonly string[]): string[] {
  const terms = new Set(tokenize(words.map(spelledOut).join(" ")));
  return [...terms]
    .slice(0, MAX_TERMS)
    .map((term) => shortHash(term, 4))
    .sort();
}

function parse(fingerprint: string): { action: string; weights: Map<string, number> } {
  const [action = "", object = "", context = ""] = fingerprint.split("|");
  const weigh = (terms: string, weight: number): [string, number][] =>
    terms === "" ? [] : terms.split(" ", MAX_TERMS).map((term) => [term, weight]);
  return { action, weights: new Map([...weigh(context, CONTEXT_WEIGHT), ...weigh(object, 1)]) };
}
