import { createConfig, createMemoryStore, type Diagnostic, MemError, type Memory, type MemoryType } from "@mem/core";
import { isMemoryType, MEMORY_TYPES, readText, toDiagnostic, trackerPath } from "@mem/core/internal";
import { parseTracker } from "@mem/core/internal/formats";
import { createFieldIndex } from "@mem/core/internal/text";
import type { SearchIndex } from "@mem/core/text";
import type { RefsOptions } from "../options.js";
import { fitBudget } from "./budget.js";
import { createSemanticRanker, type Embed } from "./embeddings.js";

/** Options of `createRecall`. */
export interface RecallOptions extends Omit<RefsOptions, "now"> {
  /** Adds a ranking by meaning to the one by keyword. Default: none. */
  embed?: Embed;
}

/** What one search may return. */
export interface RecallFilter {
  /** Any of these types. Naming `archived` includes those. Default: every type. */
  types?: readonly MemoryType[];
  /** All of these tags, in any letter case. Default: none. */
  tags?: readonly string[];
  /** Only what this agent sees: the base scope and its own. Default: every scope. */
  agent?: string;
  /** Default: `false`. */
  includeArchived?: boolean;
  /** Default: 10. */
  limit?: number;
  /** The most characters that the results' `text` may hold together. Default: 8,000. */
  budget?: number;
}

/** One memory that was found. */
export interface RecallHit {
  memory: Memory;
  /** Compares only within one search. */
  score: number;
  references: number;
  /** The title, the description and, when the budget allows, the body. */
  text: string;
  /** False when the body was left out. */
  complete: boolean;
}

/** The best memories first. */
export interface RecallResult {
  results: RecallHit[];
  /** How many more were within the limit, but not the budget. */
  omitted: number;
  diagnostics: Diagnostic[];
}

/** Searches the memories. It writes nothing: being found is not being used. */
export type Recall = (query: string, filter?: RecallFilter) => Promise<RecallResult>;

type Ranked = Pick<RecallHit, "memory" | "score" | "references">;

/** Title, tags, description, body. */
const FIELD_WEIGHTS = [3, 2, 1.5, 1];
/** The most that type, strength and use can add to a score together. */
const NEAR_TIE = 0.06;
const FUSION_DEPTH = 50;
const FUSION_DAMPING = 60;

/**
 * Makes a search function. Keep it: it follows edits to the files, and indexes again only after one.
 *
 * @example
 * ```ts
 * import { createFsStorage } from "@mem/fs-store";
 * import { createRecall } from "@mem/refs";
 *
 * const recall = createRecall({ storage: createFsStorage({ root: "." }) });
 * for (const { memory } of (await recall("migrating the database")).results) console.log(memory.title);
 * ```
 */
export function createRecall(options: RecallOptions): Recall {
  const { storage, config = createConfig(), store = createMemoryStore({ storage, config }), embed } = options;
  const settings = config.cruxMemories;
  const rankByMeaning = embed && createSemanticRanker(embed);
  let indexed: { memories: Memory[]; index: SearchIndex } | undefined;

  function indexOf(memories: Memory[]): SearchIndex {
    if (indexed?.memories.length !== memories.length || indexed.memories.some((known, i) => known !== memories[i])) {
      const documents = memories.map(({ title, tags, description, body }, i) => ({
        id: String(i),
        fields: [title, tags.join(" "), description, body],
      }));
      indexed = { memories, index: createFieldIndex(documents, FIELD_WEIGHTS) };
    }
    return indexed.index;
  }

  async function referencesOf({ slug }: Memory, diagnostics: Diagnostic[]): Promise<number> {
    const path = trackerPath(settings, slug);
    try {
      const text = await readText(storage, path);
      return text === undefined ? 0 : parseTracker(text, path).references;
    } catch (error) {
      if (!MemError.is(error) || error.file !== path) throw error;
      diagnostics.push(toDiagnostic(path, error));
      return 0;
    }
  }

  /** From 0 to 1. */
  function standing({ type, strength }: Memory, references: number): number {
    const place = settings.typePriority.indexOf(type);
    const priority = place < 0 ? 0 : 1 - place / settings.typePriority.length;
    return (priority + strength / (strength + 5) + references / (references + 5)) / 3;
  }

  return async (query, filter = {}) => {
    const { limit = 10, budget = 8000 } = filter;
    checkRequest(query, { ...filter, limit, budget });
    const { memories, diagnostics } = await store.list();
    const matches = indexOf(memories)
      .search(query, { limit: memories.length })
      .map(({ id, score }) => ({ memory: memories[Number(id)] as Memory, score }))
      .filter(({ memory }) => isWanted(memory, filter));

    // Only the memories that can make the list have their trackers read.
    const depth = rankByMeaning ? Math.max(limit, FUSION_DEPTH) : limit;
    const lowestScore = (matches[depth - 1]?.score ?? 0) / (1 + NEAR_TIE);
    let ranked: Ranked[] = [];
    for (const { memory, score } of matches.filter(({ score }) => score >= lowestScore)) {
      const references = await referencesOf(memory, diagnostics);
      ranked.push({ memory, references, score: score * (1 + NEAR_TIE * standing(memory, references)) });
    }
    ranked.sort((a, b) => b.score - a.score);

    if (rankByMeaning) {
      const known = new Map(ranked.map(({ memory, references }) => [memory, references]));
      const byMeaning = await rankByMeaning(
        query,
        memories.filter((memory) => isWanted(memory, filter)),
      );
      ranked = [];
      for (const [memory, score] of fuse([[...known.keys()], byMeaning], depth).slice(0, limit))
        ranked.push({ memory, score, references: known.get(memory) ?? (await referencesOf(memory, diagnostics)) });
    }

    const best = ranked.slice(0, limit);
    const texts = fitBudget(
      best.map(({ memory }) => memory),
      budget,
    );
    const results = texts.map((text, i) => ({ ...(best[i] as Ranked), ...text }));
    return { results, omitted: best.length - results.length, diagnostics };
  };
}

/** Reciprocal rank fusion, which needs no common scale between the rankings. */
function fuse(rankings: Memory[][], depth: number): [Memory, number][] {
  const scores = new Map<Memory, number>();
  for (const ranking of rankings) {
    for (const [rank, memory] of ranking.slice(0, depth).entries())
      scores.set(memory, (scores.get(memory) ?? 0) + 1 / (FUSION_DAMPING + rank + 1));
  }
  return [...scores].sort((a, b) => b[1] - a[1]);
}

function isWanted(memory: Memory, { types = [], tags = [], agent, includeArchived = false }: RecallFilter): boolean {
  const named = types.includes(memory.type);
  if (!named && (memory.type === "archived" ? !includeArchived : types.length > 0)) return false;
  if (agent !== undefined && memory.scope !== "base" && memory.scope !== `agents/${agent}`) return false;
  return tags.every((tag) => memory.tags.some((own) => own.toLowerCase() === tag.toLowerCase()));
}

function checkRequest(query: string, { types = [], limit, budget }: RecallFilter): void {
  const refuse = (message: string): never => {
    throw new MemError("invalid_argument", message);
  };
  if (typeof query !== "string" || query.trim() === "") refuse("Give some words to search for.");
  if (!Array.isArray(types) || !types.every(isMemoryType)) refuse(`List types from ${MEMORY_TYPES.join(", ")}.`);
  for (const [name, value] of Object.entries({ limit, budget }))
    if (!(Number(value) >= 1)) refuse(`The ${name} must be a number from 1, not ${value}.`);
}
