import { stem } from "@mem/core/internal/text";
import { DEFAULT_SIGNATURE, type TaskReading } from "../log/signature.js";
import { REQUEST_WORDS } from "../log/vocabulary.js";

/** What a feature counts next to a plain word. Intent and domain are `derived` from words that already count. */
const WEIGHTS = { prefix: 0.25, pair: 0.3, request: 0.3, number: 0.4, derived: 0.5 };
/** Terms are stored without repeats, so only the opening ones are still next to their neighbours. */
const PAIRED_TERMS = 30;
const REQUEST_TERMS: ReadonlySet<string> = new Set([...REQUEST_WORDS].map(stem));

/**
 * The terms, each pair of neighbours in either order, and each term's first four letters,
 * which join "crypto" to "cryptocurrency".
 */
export function expanded(terms: readonly string[]): string[] {
  const pairs = terms.slice(1, PAIRED_TERMS).map((term, i) => {
    const before = terms[i] as string;
    return before < term ? `${before} ${term}` : `${term} ${before}`;
  });
  const prefixes = terms.filter((term) => term.length >= 4 && isTopicWord(term)).map((term) => `${term.slice(0, 4)}*`);
  return [...terms, ...pairs, ...prefixes];
}

/** Runs of three letters, which match a short description in spite of compounds and misspellings. */
export function letterTriples(terms: readonly string[]): string[] {
  const triples: string[] = [];
  for (const term of terms) {
    const word = isTopicWord(term) ? `<${term}` : "";
    for (let end = 3; end <= word.length; end++) triples.push(`${word.slice(end - 3, end)}~`);
  }
  return triples;
}

/** A task's distinct features. Its signature is what links it to entries without terms, and to other languages. */
export function featuresOf({ terms, signature }: TaskReading): string[] {
  const telling = (["intent", "scale", "domain"] as const).filter(
    (key) => signature[key] !== "" && signature[key] !== DEFAULT_SIGNATURE[key],
  );
  return [...new Set(expanded(terms)), ...telling.map((key) => `${key}:${signature[key].toLowerCase()}`)];
}

export function weightOf(feature: string): number {
  if (feature.endsWith("*")) return WEIGHTS.prefix;
  if (feature.startsWith("intent:") || feature.startsWith("domain:")) return WEIGHTS.derived;
  if (feature.includes(" ")) return WEIGHTS.pair;
  if (REQUEST_TERMS.has(feature)) return WEIGHTS.request;
  return /^\d+$/.test(feature) ? WEIGHTS.number : 1;
}

/** A number that stands for a feature, and is never 0. The rare pair that shares one counts as one feature. */
export function keyOf(feature: string): number {
  let key = 0x811c9dc5 | 0;
  for (let i = 0; i < feature.length; i++) key = Math.imul(key ^ feature.charCodeAt(i), 0x01000193);
  return key ^ (key >>> 15) || 1;
}

function isTopicWord(term: string): boolean {
  return /^[a-z]+$/.test(term) && !REQUEST_TERMS.has(term);
}
