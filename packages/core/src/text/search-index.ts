import { searchTerms } from "./search-terms.js";

/** Ranked keyword search over a fixed set of texts. */
export interface SearchIndex {
  /** Best first. Scores compare only within one query. `limit` defaults to 10. */
  search(query: string, options?: { limit?: number }): { id: string; score: number }[];
}

// The usual constants of BM25.
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
const TITLE_AND_BODY_WEIGHTS = [2, 1];
const COMPLETABLE = /^[a-z]{4,}$/;
const COMPLETION_WEIGHT = 0.5;
const SHORT_LIST = 100;

/**
 * Indexes texts in English, Korean, Chinese or Japanese, with the identifiers and paths in them.
 * The first line of a text is taken for its title, and weighs double.
 *
 * @example
 * ```ts
 * import { createSearchIndex } from "@mem/core/text";
 *
 * const index = createSearchIndex([{ id: "db", text: "Run migrations before seeding" }]);
 * console.log(index.search("seed")[0]?.id); // db
 * ```
 */
export function createSearchIndex(documents: Iterable<{ id: string; text: string }>): SearchIndex {
  const titled = Array.from(documents, ({ id, text }) => {
    const lineEnd = text.indexOf("\n");
    return { id, fields: lineEnd < 0 ? [text] : [text.slice(0, lineEnd), text.slice(lineEnd)] };
  });
  return createFieldIndex(titled, TITLE_AND_BODY_WEIGHTS);
}

/** BM25F: each field has a weight, and is measured against the usual length of that field alone. */
export function createFieldIndex(
  documents: readonly { id: string; fields: readonly string[] }[],
  weights: readonly number[],
): SearchIndex {
  const postings = buildPostings(documents, weights);
  const scores = new Float64Array(documents.length);
  let vocabulary: string[] | undefined;

  /** A word that no text holds may be the start of longer ones, as `auth` is. */
  function completions(term: string): number[] {
    if (!COMPLETABLE.test(term)) return [];
    vocabulary ??= [...postings.keys()].sort();
    const frequencies = new Map<number, number>();
    for (let i = firstNotBefore(vocabulary, term); vocabulary[i]?.startsWith(term); i++) {
      const list = postings.get(vocabulary[i] as string) ?? [];
      for (let at = 0; at < list.length; at += 2) {
        const place = list[at] as number;
        frequencies.set(place, Math.max(frequencies.get(place) ?? 0, list[at + 1] as number));
      }
    }
    return [...frequencies].flat();
  }

  return {
    search(query, { limit = 10 } = {}) {
      scores.fill(0);
      const matched: number[] = [];
      for (const term of new Set(searchTerms(query))) {
        const exact = postings.get(term);
        const list = exact ?? completions(term);
        const holders = list.length / 2;
        const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
        const weight = rarity * (SATURATION + 1) * (exact ? 1 : COMPLETION_WEIGHT);
        for (let at = 0; at < list.length; at += 2) {
          const place = list[at] as number;
          const frequency = list[at + 1] as number;
          const score = scores[place] as number;
          if (score === 0) matched.push(place);
          scores[place] = score + (weight * frequency) / (frequency + SATURATION);
        }
      }
      return bestPlaces(matched, scores, limit).map((place) => ({
        id: documents[place]?.id as string,
        score: scores[place] as number,
      }));
    },
  };
}

/** For each term, a flat list of pairs: a document's place, and the term's weighted frequency in it. */
function buildPostings(
  documents: readonly { fields: readonly string[] }[],
  weights: readonly number[],
): Map<string, number[]> {
  const terms = documents.map(({ fields }) => fields.map(searchTerms));
  const usualLengths = weights.map((_, field) => {
    const lengths = terms.map((fields) => fields[field]?.length ?? 0).filter((length) => length > 0);
    return lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
  });
  const postings = new Map<string, number[]>();
  for (const [place, fields] of terms.entries()) {
    for (const [field, found] of fields.entries()) {
      const relativeLength = found.length / (usualLengths[field] ?? 1);
      const share = (weights[field] ?? 1) / (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength);
      for (const term of found) {
        const list = postings.get(term);
        if (!list) postings.set(term, [place, share]);
        else if (list[list.length - 2] === place) list.push((list.pop() as number) + share);
        else list.push(place, share);
      }
    }
  }
  return postings;
}

/** The `limit` best places, ties in the documents' order. */
export function bestPlaces(places: number[], scores: Float64Array, limit: number): number[] {
  const wanted = Math.max(0, Math.floor(limit));
  const byScore = (a: number, b: number): number => (scores[b] as number) - (scores[a] as number) || a - b;
  if (!(wanted <= SHORT_LIST)) return places.sort(byScore).slice(0, wanted);
  // Most places fail the first comparison, which is far cheaper than sorting them all.
  const kept: number[] = [];
  for (const place of places) {
    let at = kept.length;
    while (at > 0 && byScore(place, kept[at - 1] as number) < 0) at--;
    if (at >= wanted) continue;
    if (kept.length < wanted) kept.push(place);
    for (let moved = kept.length - 1; moved > at; moved--) kept[moved] = kept[moved - 1] as number;
    kept[at] = place;
  }
  return kept;
}

function firstNotBefore(sorted: readonly string[], term: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as string) < term) low = middle + 1;
    else high = middle;
  }
  return low;
}
