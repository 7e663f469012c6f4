import MiniSearch from "minisearch";
import { tokenize } from "./tokenize.js";

/** Ranked keyword search over a fixed set of texts. */
export interface SearchIndex {
  /** Best first. Scores compare only within one query. `limit` defaults to 10. */
  search(query: string, options?: { limit?: number }): { id: string; score: number }[];
}

/** Indexes texts in English, Korean, Chinese or Japanese, with the identifiers and paths in them. */
export function createSearchIndex(documents: Iterable<{ id: string; text: string }>): SearchIndex {
  const index = new MiniSearch({ fields: ["text"], tokenize, processTerm: (term) => term });
  index.addAll([...documents]);
  return {
    search: (query, { limit = 10 } = {}) =>
      index
        .search(query)
        .slice(0, limit)
        .map(({ id, score }) => ({ id, score })),
  };
}
