import { DAY_MS } from "@mem/core/internal";
import { evidenceWeight } from "../log/evidence.js";
import { taskOf } from "../log/signature.js";
import { BM25, COLUMN, type Example, FeatureTable, ROW } from "./feature-table.js";
import { expanded, featuresOf, keyOf, letterTriples, weightOf } from "./features.js";
import type { RoutedRun } from "./latest-runs.js";
import { INFERRED_WEIGHT, outcomeValue, type ShownRun } from "./route.js";

/** A remembered run, with how much it still counts, from 0 to 1. Its features are `cells` up to `end`. */
interface WeightedRun {
  run: ShownRun;
  time: number;
  weight: number;
  value: number;
  end: number;
}

/** A skill's description and latest runs as vectors. It depends on no other skill's runs, so it is rebuilt alone. */
export interface SkillModel {
  /** Its features, ascending. */
  keys: Int32Array;
  /** A row for each key. */
  rows: Float32Array;
  /** The features of each remembered run in turn, as places in `keys`. */
  cells: Uint32Array;
  /** Oldest first. */
  memory(): WeightedRun[];
  successes: number;
  /** The length of the description and the successful tasks taken together. */
  profileLength: number;
}

/** The terms of a skill's name and description, and their number next to the catalogue's mean. */
export interface DescriptionTerms {
  terms: readonly string[];
  relativeLength: number;
}

const REMEMBERED_RUNS = 100;
/** Failures fade faster, because a skill that is never chosen cannot show that it was mended. */
const HALF_LIFE_DAYS = { success: 180, other: 21 };
const USUAL_TERMS = 12;
/** In the profile, the description counts as this many successes. */
const DESCRIPTION_WEIGHT = 1.8;

const featuresByRun = new WeakMap<RoutedRun, { names: string[]; terms: number }>();

/** Models a skill as it stands on one day. `latest` is oldest first. */
export function buildModel(
  { terms, relativeLength }: DescriptionTerms,
  latest: readonly RoutedRun[],
  day: number,
): SkillModel {
  const runs = latest.filter(({ status }) => status !== "unknown").slice(-REMEMBERED_RUNS);
  const [words, triples, tasks] = [expanded(terms), letterTriples(terms), runs.map(readRun)];
  const starts = new Map<number, number>();
  const most = tasks.reduce((sum, { names }) => sum + names.length, words.length + triples.length);
  const table = new FeatureTable(most);
  // A skill's runs repeat each other's words, and a lookup is quicker than working out a key again.
  const startsByName = new Map<string, number>();
  const addRow = (name: string): number => {
    const key = keyOf(name);
    let start = starts.get(key);
    if (start === undefined) {
      start = starts.size * ROW;
      starts.set(key, start);
      table.cells[start] = weightOf(name);
    }
    startsByName.set(name, start);
    return start;
  };
  const rowOf = (name: string): number => startsByName.get(name) ?? addRow(name);

  const wordiness = 1 - BM25.b + BM25.b * relativeLength;
  const counts = counted(words.map((word) => rowOf(word)));
  const length = table.lengthOf([...counts.keys()]);
  for (const [row, count] of counts) {
    const part = table.get(row + COLUMN.weight) / length;
    table.add(row + COLUMN.stated, saturated(count / wordiness));
    table.add(row + COLUMN.slope, part);
    table.add(row + COLUMN.described, DESCRIPTION_WEIGHT * part);
  }

  let successes = 0;
  const examples = tasks.map(({ names, terms: size }, i): Example => {
    const run = runs[i] as RoutedRun;
    const features = names.map(rowOf);
    const example = {
      features,
      length: table.lengthOf(features),
      weight: weightOn(day, run),
      value: outcomeValue(run),
    };
    successes += example.weight * example.value;
    // A longer task than usual says less with each of its words.
    table.learn(example, Math.min(1, USUAL_TERMS / size) ** 1.3);
    return example;
  });
  table.fitSlopes(examples);

  const crowding = (1 + successes) ** BM25.crowding;
  let squares = 0;
  for (let row = 0; row < starts.size * ROW; row += ROW) {
    const [count, mentions] = [counts.get(row) ?? 0, table.get(row + COLUMN.frequency)];
    table.cells[row + COLUMN.frequency] = saturated((count / wordiness + mentions) / crowding);
    // In steps that add and subtract exactly, so that rarities do not depend on the order of rebuilds.
    table.cells[row + COLUMN.share] = Math.round(256 * Math.min(1, count + 2 * mentions)) / 256;
    squares += (table.get(row + COLUMN.described) + table.get(row + COLUMN.succeeded)) ** 2;
  }
  for (const [row, count] of counted(triples.map((triple) => rowOf(triple)))) {
    table.cells[row + COLUMN.stated] = saturated(count / wordiness);
    table.cells[row + COLUMN.share] = 1;
  }

  let end = 0;
  const memory = examples.map(({ features, weight, value }, i): WeightedRun => {
    const { id, ts, skill, status, signature, time } = runs[i] as RoutedRun;
    end += features.length;
    return { run: { id, ts, skill, status, signature: { keywords: signature.keywords } }, time, weight, value, end };
  });
  return {
    ...inOrderOfKeys(starts, table, examples, end),
    memory: () => memory,
    successes,
    profileLength: Math.sqrt(squares) || 1,
  };
}

function inOrderOfKeys(
  starts: ReadonlyMap<number, number>,
  table: FeatureTable,
  examples: readonly Example[],
  cellCount: number,
): Pick<SkillModel, "keys" | "rows" | "cells"> {
  const keys = Int32Array.from(starts.keys()).sort();
  const rows = new Float32Array(keys.length * ROW);
  const places = new Uint32Array(keys.length);
  for (let place = 0; place < keys.length; place++) {
    const start = starts.get(keys[place] as number) as number;
    for (let column = 0; column < ROW; column++) rows[place * ROW + column] = table.cells[start + column] as number;
    places[start / ROW] = place;
  }
  const cells = new Uint32Array(cellCount);
  let at = 0;
  for (const { features } of examples) for (const row of features) cells[at++] = places[row / ROW] as number;
  return { keys, rows, cells };
}

function readRun(run: RoutedRun): { names: string[]; terms: number } {
  let read = featuresByRun.get(run);
  if (!read) {
    const task = taskOf(run);
    const names = featuresOf(task);
    read = { names, terms: task.terms.length };
    featuresByRun.set(run, read);
  }
  return read;
}

function weightOn(day: number, run: RoutedRun): number {
  const age = Math.max(0, day - Math.floor(run.time / DAY_MS));
  const halfLife = run.status === "success" ? HALF_LIFE_DAYS.success : HALF_LIFE_DAYS.other;
  return evidenceWeight(run) * (run.trigger === "inferred" ? INFERRED_WEIGHT : 1) * 0.5 ** (age / halfLife);
}

function saturated(frequency: number): number {
  return (frequency * (BM25.k1 + 1)) / (frequency + BM25.k1);
}

function counted(rows: readonly number[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const row of rows) counts.set(row, (counts.get(row) ?? 0) + 1);
  return counts;
}
