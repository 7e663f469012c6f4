import { DEFAULT_SIGNATURE, type TaskReading } from "../log/signature.js";

const PREFIX_WEIGHT = 0.25;
/** Intent and domain are read from words that already count. */
const DERIVED_WEIGHT = 0.5;

/** A term also stands for its first four letters, which join "crypto" to "cryptocurrency". */
export function withPrefixes(terms: readonly string[]): string[] {
  return [...terms, ...terms.filter((term) => /^[a-z]{4,}$/.test(term)).map((term) => `${term.slice(0, 4)}*`)];
}

/** Runs of three letters, which match a short description in spite of compounds and misspellings. */
export function letterTriples(terms: readonly string[]): string[] {
  const triples: string[] = [];
  for (const term of terms) {
    const word = /^[a-z]+$/.test(term) ? `<${term}` : "";
    for (let end = 3; end <= word.length; end++) triples.push(`${word.slice(end - 3, end)}~`);
  }
  return triples;
}

/** A task's distinct features. Its signature is what links it to entries without terms, and to other languages. */
export function featuresOf({ terms, signature }: TaskReading): string[] {
  const telling = (["intent", "scale", "domain"] as const).filter(
    (key) => signature[key] !== "" && signature[key] !== DEFAULT_SIGNATURE[key],
  );
  return [...new Set(withPrefixes(terms)), ...telling.map((key) => `${key}:${signature[key].toLowerCase()}`)];
}

export function weightOf(feature: string): number {
  if (feature.endsWith("*")) return PREFIX_WEIGHT;
  return /^(?:intent|domain):/.test(feature) ? DERIVED_WEIGHT : 1;
}
