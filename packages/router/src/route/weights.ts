// The weights began as a conditional logit fitted to public routing sets. docs/reference/benchmarks.md names them.
import type { Match } from "./match.js";

/** A longer task shares words with any skill, so its count of shared words is scaled down. */
const LONG_TASK = 25;

/** 1 for a skill that has never succeeded, falling towards 0. */
function untried({ model }: Match): number {
  return 1 / Math.sqrt(1 + model.successes);
}

function highest(matches: readonly Match[], key: "bm25" | "stated" | "spelled"): number {
  return matches.reduce((most, match) => Math.max(most, match[key]), 0) || 1;
}

export function setWordFit(matches: readonly Match[], terms: number): void {
  const [bm25, stated, spelled] = [highest(matches, "bm25"), highest(matches, "stated"), highest(matches, "spelled")];
  for (const match of matches) {
    const [fresh, seasoned] = [untried(match), Math.log(1 + match.model.successes) / 3];
    const cosine = (match.described + match.succeeded) / match.model.profileLength;
    const covered = Math.log(1 + match.covered * Math.min(1, LONG_TASK / terms));
    // A new skill is judged by its description. One with many runs matches words by chance, and gets a penalty.
    match.fit =
      (1.6 + 2.4 * seasoned) * (match.bm25 / bm25) +
      2.2 * (cosine + match.predicted) +
      fresh * (4.4 * cosine + (2 * match.stated) / stated + (0.7 * match.spelled) / spelled - 1.7) +
      1.25 * (1 - fresh) * covered -
      3.4 * seasoned;
  }
}

export function addRunFit(match: Match): void {
  match.fit += 2.3 * match.nearSuccess - 2.6 * match.nearFailure;
}

/** A softmax in which "no skill" also competes. It is harder to beat while only a description speaks for the leader. */
export function chancesOf(matches: readonly Match[], terms: number): number[] {
  if (matches.length === 0) return [];
  const fresh = untried(matches.reduce((a, b) => (b.fit > a.fit ? b : a)));
  const size = Math.log(1 + terms);
  const sharpness = fresh * (0.25 + 0.4 * size) + (1 - fresh) * 1.2;
  const noSkill = fresh * (4.3 + 0.6 * size - 1.9 * Math.log(0.5 + highest(matches, "bm25"))) + (1 - fresh) * 3;
  const odds = matches.map(({ fit }) => Math.exp(sharpness * (fit - noSkill)));
  const total = odds.reduce((sum, each) => sum + each, 1);
  return odds.map((each) => each / total);
}

/**
 * How much of its confidence a route keeps, from 0 to 1. A skill can lead for want of a rival
 * although it has only failed on tasks with these words, none of them close enough to make a record.
 */
export function trustIn(leader: Match | undefined): number {
  if (!leader || leader.configured) return 1;
  const setbacks = Math.max(0, leader.failed - leader.succeeded) / (leader.failed + 0.5);
  return 1 - untried(leader) * (1 - leader.reliance) * setbacks;
}
