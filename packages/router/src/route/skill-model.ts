import type { Experience } from "@mem/core/internal/experience";
import { tokenize } from "@mem/core/text";
import { taskOf } from "../log/signature.js";
import type { Skill } from "../skills/discover-skills.js";
import { describe } from "./descriptions.js";
import { expanded, featuresOf, letterTriples } from "./features.js";
import { DAY_MS, INFERRED_WEIGHT, outcomeValue } from "./route.js";
import type { Feature, Posting, Vocabulary } from "./vocabulary.js";

interface Example {
  run: Experience;
  features: Feature[];
  /** The length of its feature vector. */
  length: number;
  /** 1 for a task of the usual size. A longer one says less with each of its words. */
  brevity: number;
  time: number;
}

/** A remembered run, with how much it still counts, from 0 to 1. */
export interface Remembered extends Example {
  weight: number;
  value: number;
}

/** A skill's description and latest runs as vectors. It depends on no other skill's runs, so it is rebuilt alone. */
export interface SkillModel {
  postings: Map<Feature, Posting>;
  /** Oldest first. */
  memory: Remembered[];
  successes: number;
  /** The length of the description and the successful tasks taken together. */
  profileLength: number;
}

/** Older runs are forgotten, which keeps the cost of a route apart from the length of the log. */
const REMEMBERED_RUNS = 100;
/** Failures fade faster, because a skill that is never chosen cannot show that it was mended. */
const HALF_LIFE_DAYS = { success: 180, other: 21 };
const USUAL_TERMS = 12;
/** In the profile, the description counts as this many successes. */
const DESCRIPTION_WEIGHT = 1.8;
/** BM25's two constants, what a word of a successful task counts there, and how that shrinks as successes pile up. */
const BM25 = { k1: 1.5, b: 0.7, mention: 0.7, crowding: 0.2 };
const FAILURE_TARGET = -0.3;

/** Returns a function that models the skill at a position, given its runs and the day. */
export function createModeller(
  skills: readonly Skill[],
  vocabulary: Vocabulary,
): (skill: number, runs: readonly Experience[], day: number) => SkillModel {
  // The name counts twice.
  const texts = skills.map((skill) => tokenize(`${skill.name} ${describe(skill)}`));
  const meanLength = texts.reduce((sum, terms) => sum + terms.length, 0) / skills.length || 1;
  const descriptions = texts.map((terms, skill) => {
    const wordiness = 1 - BM25.b + (BM25.b * terms.length) / meanLength;
    const spelling = new Map<Feature, Posting>();
    for (const [feature, count] of counted(letterTriples(terms).map(vocabulary.add))) {
      spelling.set(feature, { ...emptyPosting(skill), stated: saturated(count / wordiness), share: 1 });
    }
    vocabulary.replace(new Map(), spelling);
    const counts = counted(expanded(terms).map(vocabulary.add));
    return { counts, wordiness, length: lengthOf([...counts.keys()]) };
  });
  const examples = new WeakMap<Experience, Example>();

  function remember(run: Experience, today: number): Remembered {
    let example = examples.get(run);
    if (!example) {
      const task = taskOf(run);
      const features = featuresOf(task).map(vocabulary.add);
      const brevity = Math.min(1, USUAL_TERMS / task.terms.length) ** 1.3;
      example = { run, features, length: lengthOf(features), brevity, time: Date.parse(run.ts) };
      examples.set(run, example);
    }
    const { features, length, brevity, time } = example;
    const age = Math.max(0, today - Math.floor(time / DAY_MS));
    const halfLife = run.status === "success" ? HALF_LIFE_DAYS.success : HALF_LIFE_DAYS.other;
    const weight = (run.trigger === "inferred" ? INFERRED_WEIGHT : 1) * 0.5 ** (age / halfLife);
    return { run, features, length, brevity, time, weight, value: outcomeValue(run) };
  }

  return (skill, runs, day) => {
    const { counts, length, wordiness } = descriptions[skill] as (typeof descriptions)[number];
    const memory = runs.slice(-REMEMBERED_RUNS).map((run) => remember(run, day));
    const postings = new Map<Feature, Posting>();
    const postingOf = (feature: Feature): Posting => {
      let posting = postings.get(feature);
      if (!posting) {
        posting = emptyPosting(skill);
        postings.set(feature, posting);
      }
      return posting;
    };
    for (const [feature, count] of counts) {
      const posting = postingOf(feature);
      posting.stated = saturated(count / wordiness);
      posting.slope = feature.weight / length;
      posting.described = DESCRIPTION_WEIGHT * posting.slope;
    }

    let successes = 0;
    const rows = memory.map((example) => {
      const { features, weight, value, brevity } = example;
      successes += weight * value;
      const cells = features.map((feature) => ({ posting: postingOf(feature), part: feature.weight / example.length }));
      for (const { posting, part } of cells) {
        posting.succeeded += weight * value * part;
        posting.failed += weight * (1 - value) * part;
        posting.frequency += weight * value * brevity * BM25.mention;
      }
      return { cells, weight, target: value + (1 - value) * FAILURE_TARGET, applied: 0 };
    });
    fitSlopes(rows);

    const crowding = (1 + successes) ** BM25.crowding;
    let squares = 0;
    for (const [feature, posting] of postings) {
      const [count, mentions] = [counts.get(feature) ?? 0, posting.frequency];
      posting.frequency = saturated((count / wordiness + mentions) / crowding);
      // In steps that add and subtract exactly, so that rarities do not depend on the order of rebuilds.
      posting.share = Math.round(256 * Math.min(1, count + 2 * mentions)) / 256;
      squares += (posting.described + posting.succeeded) ** 2;
    }
    return { postings, memory, successes, profileLength: Math.sqrt(squares) || 1 };
  };
}

/**
 * Ridge regression from features to outcome, starting from the description, in two passes of coordinate descent.
 * Each pass ends on the latest run, which therefore has the last word.
 */
function fitSlopes(
  rows: { cells: { posting: Posting; part: number }[]; weight: number; target: number; applied: number }[],
): void {
  for (const row of [...rows, ...rows]) {
    let predicted = 0;
    for (const { posting, part } of row.cells) predicted += posting.slope * part;
    const step = (row.weight * (row.target - predicted) - row.applied) / (1 + row.weight);
    row.applied += step;
    for (const { posting, part } of row.cells) posting.slope += step * part;
  }
}

function emptyPosting(skill: number): Posting {
  return { skill, stated: 0, frequency: 0, described: 0, succeeded: 0, failed: 0, slope: 0, share: 0 };
}

function saturated(frequency: number): number {
  return (frequency * (BM25.k1 + 1)) / (frequency + BM25.k1);
}

function counted(features: readonly Feature[]): Map<Feature, number> {
  const counts = new Map<Feature, number>();
  for (const feature of features) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  return counts;
}

function lengthOf(features: readonly Feature[]): number {
  return Math.sqrt(features.reduce((sum, { weight }) => sum + weight ** 2, 0)) || 1;
}
