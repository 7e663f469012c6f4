import type { Memory, MemoryType } from "@mem/core";
import type { Candidate, Extraction, NearMemory } from "../extraction.js";
import type { WorkFile } from "../work-file.js";
import { type Draft, overlaps } from "./draft.js";
import { candidateIdsOf, candidateKey, citedLines, createSummaryCheck, isFrom } from "./history.js";
import { conflictsAmong, type NearFinder } from "./near-memories.js";

export interface ComparedDraft extends Draft {
  nearest: NearMemory[];
}

export interface Selection {
  chosen: ComparedDraft[];
  others: ComparedDraft[];
  duplicates: Extraction["duplicates"];
  /** How many lessons an earlier review has dealt with. */
  reviewed: number;
}

interface Setting {
  source: string;
  memories: readonly Memory[];
  summaries: readonly WorkFile[];
  limit: number;
  findNear: NearFinder;
  /** The caller's own candidates, if the drafts are those. */
  candidates?: unknown;
}

const NEAR_DUPLICATE_WORTH = 0.8;

/**
 * Drops what is stored already, and picks the strongest of the rest. A lesson that an earlier review of this item
 * dealt with keeps its place on the list without being shown, so a second run does not work down into weaker ones.
 */
export function selectDrafts(drafts: readonly Draft[], setting: Setting): Selection {
  const { source, memories, summaries, limit, findNear } = setting;
  const isSummarised = createSummaryCheck(summaries);
  const madeFrom = new Map(
    memories.flatMap((memory) => candidateIdsOf(memory).map((key) => [key, memory.path] as const)),
  );
  const ownPaths = new Set(memories.filter((memory) => isFrom(memory, source)).map(({ path }) => path));
  // A saved passage may come back in other words, from a model or a newer finder. Recognise it by its source lines.
  const keys = new Set(drafts.map(({ id }) => candidateKey(source, id)));
  const reworded = (setting.candidates ? [] : memories)
    .filter((memory) => ownPaths.has(memory.path) && !candidateIdsOf(memory).some((key) => keys.has(key)))
    .map((memory) => ({ path: memory.path, evidence: citedLines(memory).slice(0, 1) }));

  const compared = [...new Map(drafts.map((draft) => [draft.id, draft])).values()].map((draft) => {
    const nearest = findNear(draft);
    const saved = madeFrom.get(candidateKey(source, draft.id)) ?? reworded.find((each) => overlaps(draft, each))?.path;
    const memoryPath = saved ?? nearest.find(({ relation }) => relation === "duplicate")?.path;
    const isCovered = nearest.some(({ relation, path }) => relation === "near-duplicate" && !ownPaths.has(path));
    const reviewed = memoryPath === undefined ? isSummarised(draft) : saved !== undefined || ownPaths.has(memoryPath);
    return {
      draft: { ...draft, nearest },
      memoryPath,
      reviewed,
      worth: draft.strength * (isCovered ? NEAR_DUPLICATE_WORTH : 1),
    };
  });

  const contenders = compared
    .filter(({ memoryPath, reviewed }) => reviewed || memoryPath === undefined)
    .sort((a, b) => b.worth - a.worth);
  const chosen = new Set(contenders.slice(0, limit).filter(({ reviewed, draft }) => !reviewed && !draft.passedOver));
  return {
    chosen: [...chosen].map(({ draft }) => draft),
    others: contenders
      .filter((entry) => !chosen.has(entry) && entry.memoryPath === undefined)
      .map(({ draft }) => draft),
    duplicates: compared.flatMap(({ draft: { id, title }, memoryPath }) =>
      memoryPath === undefined ? [] : { id, title, memoryPath },
    ),
    reviewed: compared.filter(({ reviewed }) => reviewed).length,
  };
}

/** By type, then measurement, recurrence, actionability and novelty. Ties keep their order of strength. */
export function rankDrafts(drafts: readonly ComparedDraft[], typePriority: readonly MemoryType[]): ComparedDraft[] {
  const criteria = (draft: ComparedDraft): number[] => [
    -typePriority.indexOf(draft.type),
    Number(draft.measured),
    draft.recurrence,
    // Rounded to three grades, so that ties are possible and the next key, novelty, can decide them.
    Math.round(draft.actionability * 2),
    Number(!draft.nearest.some(({ relation }) => relation === "near-duplicate")),
  ];
  return drafts.toSorted((a, b) => {
    const [ours, theirs] = [criteria(a), criteria(b)];
    return theirs.map((value, i) => value - (ours[i] ?? 0)).find((difference) => difference !== 0) ?? 0;
  });
}

export function toCandidate(draft: ComparedDraft, rank: number, source: string): Candidate {
  const { id, type, title, description, tags, scope, rationale, evidence, nearest, caution, needsWords, when } = draft;
  const relatedMemories = nearest
    .filter(({ relation }) => relation === "related" || relation === "near-duplicate")
    .map(({ path }) => path);
  const lesson = { id, rank, type, title, description, tags, scope, rationale, source, evidence };
  const marks = { ...(caution && { caution }), ...(needsWords && { needsWords }), ...(when && { when }) };
  return { ...lesson, conflicts: conflictsAmong(nearest), relatedMemories, nearest, ...marks };
}
