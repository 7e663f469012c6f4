import type { SimilarRun } from "./route.js";
import type { SkillModel } from "./skill-model.js";
import type { Feature } from "./vocabulary.js";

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

/** `matches` is in the catalogue's order. The cost depends on the task and the catalogue, not on the log. */
export function compareWords(
  matches: readonly Match[],
  features: readonly Feature[],
  triples: readonly Feature[],
): void {
  const length = Math.hypot(...features.map(({ weight, rarity }) => weight * rarity ** 0.8));
  for (const { weight, rarity, postings } of features) {
    const [part, idf] = [(weight * rarity ** 0.8) / length, weight * rarity ** 1.3];
    for (const posting of postings) {
      const match = matches[posting.skill] as Match;
      match.bm25 += idf * posting.frequency;
      match.stated += idf * posting.stated;
      match.described += part * posting.described;
      match.succeeded += part * posting.succeeded;
      match.failed += part * posting.failed;
      match.predicted += part * posting.slope;
      match.covered += weight * posting.share;
    }
  }
  for (const { rarity, postings } of triples) {
    for (const { skill, stated } of postings) (matches[skill] as Match).spelled += rarity * stated;
  }
}

/** Compares the task with each remembered run of a few skills, and returns the similar runs. */
export function compareRuns(matches: Iterable<Match>, features: readonly Feature[]): SimilarRun[] {
  const similar: SimilarRun[] = [];
  const length = Math.hypot(...features.map(({ weight, rarity }) => weight * rarity));
  for (const feature of features) feature.asked = (feature.weight * feature.rarity) / length;
  for (const match of matches) {
    let [outcomes, weights] = [0, 0];
    for (const { run, time, features: own, weight, value } of match.model.memory) {
      const similarity = similarityToTask(own);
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
  for (const feature of features) feature.asked = 0;
  return similar;
}

function similarityToTask(features: readonly Feature[]): number {
  let shared = 0;
  let squares = 0;
  for (const { asked, weight, rarity } of features) {
    shared += asked * weight * rarity;
    squares += weight * rarity * weight * rarity;
  }
  return Math.min(1, shared / Math.sqrt(squares || 1));
}
