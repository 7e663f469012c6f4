import { COLUMN, indexOfKey, ROW } from "./feature-table.js";
import type { SimilarRun } from "./route.js";
import type { SkillModel } from "./skill-model.js";

/** A word of the task being routed, a piece of one, or a part of its signature. */
export interface Feature {
  key: number;
  weight: number;
  rarity: number;
}

/** What is measured between one skill and the task being routed. */
export class Match {
  /** BM25 against the description with the successful tasks, the description alone, and its letter triples. */
  bm25 = 0;
  stated = 0;
  spelled = 0;
  /** Dot products with the description, the successful tasks and the failed ones. */
  described = 0;
  succeeded = 0;
  failed = 0;
  /** The outcome that the skill's regression predicts. */
  predicted = 0;
  /** How many of the task's words the skill has. */
  covered = 0;
  /** The similarity of its nearest success, and of its nearest failure. */
  nearSuccess = 0;
  nearFailure = 0;
  /** The mean outcome of its runs on much the same task, and how far that can be relied on, from 0 to 1. */
  record = 0;
  reliance = 0;
  /** All of the above in one number, comparable between the skills. */
  fit = 0;

  constructor(
    readonly name: string,
    readonly model: SkillModel,
    readonly rule: number,
    /** Whether `rule` comes from the config. */
    readonly configured: boolean,
  ) {}
}

const SIMILAR_FROM = 0.35;
/** How much of the earlier record a run of the very same task replaces. */
const SUPERSEDES = 0.3;

/** The cost depends on the task and the catalogue, not on the log. */
export function compareWords(
  matches: readonly Match[],
  features: readonly Feature[],
  triples: readonly Feature[],
): void {
  const length = Math.hypot(...features.map(({ weight, rarity }) => weight * rarity ** 0.8));
  for (const { key, weight, rarity } of features) {
    const [part, idf] = [(weight * rarity ** 0.8) / length, weight * rarity ** 1.3];
    for (const match of matches) {
      const { keys, rows } = match.model;
      const row = indexOfKey(keys, key) * ROW;
      if (row < 0) continue;
      match.bm25 += idf * (rows[row + COLUMN.frequency] as number);
      match.stated += idf * (rows[row + COLUMN.stated] as number);
      match.described += part * (rows[row + COLUMN.described] as number);
      match.succeeded += part * (rows[row + COLUMN.succeeded] as number);
      match.failed += part * (rows[row + COLUMN.failed] as number);
      match.predicted += part * (rows[row + COLUMN.slope] as number);
      match.covered += weight * (rows[row + COLUMN.share] as number);
    }
  }
  for (const { key, rarity } of triples) {
    for (const match of matches) {
      const row = indexOfKey(match.model.keys, key) * ROW;
      if (row >= 0) match.spelled += rarity * (match.model.rows[row + COLUMN.stated] as number);
    }
  }
}

/**
 * Compares the task with each remembered run of a few skills, and returns the similar runs.
 * `strengthsOf` gives weight times rarity for each key of a model.
 */
export function compareRuns(
  matches: Iterable<Match>,
  features: readonly Feature[],
  strengthsOf: (model: SkillModel) => Float64Array,
): SimilarRun[] {
  const similar: SimilarRun[] = [];
  const length = Math.hypot(...features.map(({ weight, rarity }) => weight * rarity));
  for (const match of matches) {
    const { keys, cells } = match.model;
    const asked = new Float32Array(keys.length);
    for (const { key, weight, rarity } of features) {
      const place = indexOfKey(keys, key);
      if (place >= 0) asked[place] = (weight * rarity) / length;
    }
    const strengths = strengthsOf(match.model);
    let [outcomes, weights, start] = [0, 0, 0];
    for (const { run, time, weight, value, end } of match.model.memory()) {
      const similarity = similarityToTask(cells, start, end, asked, strengths);
      start = end;
      match.nearSuccess = Math.max(match.nearSuccess, weight * value * similarity);
      match.nearFailure = Math.max(match.nearFailure, weight * (1 - value) * similarity);
      if (similarity < SIMILAR_FROM) continue;
      similar.push({ run, time, similarity });
      const say = weight * similarity ** 4;
      outcomes = (1 - SUPERSEDES * say) * outcomes + say * value;
      weights = (1 - SUPERSEDES * say) * weights + say;
    }
    match.record = outcomes / (weights || 1);
    match.reliance = weights / (weights + 1);
  }
  return similar;
}

function similarityToTask(
  cells: Uint32Array,
  start: number,
  end: number,
  asked: Float32Array,
  strengths: Float64Array,
): number {
  let shared = 0;
  let squares = 0;
  for (let at = start; at < end; at++) {
    const place = cells[at] as number;
    const strength = strengths[place] as number;
    shared += (asked[place] as number) * strength;
    squares += strength * strength;
  }
  return Math.min(1, shared / Math.sqrt(squares || 1));
}
