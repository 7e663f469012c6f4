import { tokenize } from "./tokenize.js";

/** How much two texts share, from 0 to 1: the cosine of their sets of terms. */
export function similarity(a: string, b: string): number {
  return setCosine(new Set(tokenize(a)), new Set(tokenize(b)));
}

export function sharedCount<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): number {
  const [small, large] = a.size <= b.size ? [a, b] : [b, a];
  let shared = 0;
  for (const item of small) if (large.has(item)) shared++;
  return shared;
}

export function setCosine<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): number {
  return sharedCount(a, b) / Math.sqrt(a.size * b.size || 1);
}

export function jaccard<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): number {
  const shared = sharedCount(a, b);
  return shared / (a.size + b.size - shared || 1);
}

/** The names that a mistyped or shortened one most likely meant, best first. */
export function nearestNames(typed: string, names: Iterable<string>, limit = 3): string[] {
  const wanted = letterPairs(typed);
  return [...new Set(names)]
    .map((name) => ({ name, score: setCosine(wanted, letterPairs(name)) }))
    .filter(({ name, score }) => score >= 0.45 || (typed.length >= 3 && name.includes(typed)))
    .sort((a, b) => b.score - a.score || (a.name < b.name ? -1 : 1))
    .slice(0, limit)
    .map(({ name }) => name);
}

function letterPairs(name: string): Set<string> {
  const padded = ` ${name.toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, i) => padded.slice(i, i + 2)));
}
