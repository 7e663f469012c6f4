import { loadFinder, type Weights } from "@mem/extract/internal";
import { isCitedBy, type LabelledItem } from "./labelled-items.js";

const { LEANINGS, measurePassages } = await loadFinder();

/** How strongly each weight is drawn to the common weight of the features that lean its way. */
const PENALTY = 6;
const NEWTON_STEPS = 8;
const NAMES = Object.keys(LEANINGS);

export interface Example {
  /** The features in the order of `NAMES`, and last the sum of them all, each signed by its leaning. */
  values: number[];
  isLesson: boolean;
  importance: number;
}

/** A long item, and a lesson that is restated often, would otherwise outvote the others. */
export async function examplesOf({ files, labels }: LabelledItem): Promise<Example[]> {
  const passages = await measurePassages({ files });
  return passages.map(({ features, evidence }) => {
    const tellings = labels
      .filter((label) => isCitedBy(label, evidence))
      .map((label) => passages.filter((other) => isCitedBy(label, other.evidence)).length);
    const values = NAMES.map((name) => features[name] ?? 0);
    const isLesson = tellings.length > 0;
    return {
      values: [...values, dot(values, Object.values(LEANINGS))],
      isLesson,
      importance: Math.sqrt(100 / Math.max(passages.length, 30)) * (isLesson ? (3 / Math.min(...tellings)) ** 0.7 : 1),
    };
  });
}

/** Logistic regression, by Newton's method. */
export function fitWeights(examples: readonly Example[]): Weights {
  const penalties = [...NAMES.map((name) => (name === "bias" ? 0.01 : PENALTY)), 0.01];
  let weights = penalties.map(() => 0);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    // Each row holds the second derivatives, and then the first.
    const rows = penalties.map((penalty, i) => [
      ...penalties.map((_, j) => (i === j ? penalty : 0)),
      penalty * (weights[i] ?? 0),
    ]);
    for (const { values, isLesson, importance } of examples) {
      const chance = 1 / (1 + Math.exp(-dot(values, weights)));
      const slopes = [...values.map((value) => value * chance * (1 - chance)), chance - Number(isLesson)];
      for (const [i, row] of rows.entries()) if (values[i]) addTo(row, slopes, importance * (values[i] ?? 0));
    }
    const change = solve(rows);
    weights = weights.map((weight, i) => weight - (change[i] ?? 0));
  }
  const common = weights.at(-1) ?? 0;
  return Object.fromEntries(
    NAMES.map((name, i) => [name, Number(((weights[i] ?? 0) + common * (LEANINGS[name] ?? 0)).toFixed(2))]),
  );
}

/** Gauss-Jordan elimination. The matrix is positive definite, so no pivot is zero. */
function solve(rows: number[][]): number[] {
  for (const [i, pivot] of rows.entries())
    for (const row of rows) if (row !== pivot) addTo(row, pivot, -(row[i] ?? 0) / (pivot[i] ?? 1));
  return rows.map((row, i) => (row.at(-1) ?? 0) / (row[i] ?? 1));
}

function addTo(row: number[], other: readonly number[], factor: number): void {
  for (let i = 0; i < row.length; i++) row[i] = (row[i] ?? 0) + factor * (other[i] ?? 0);
}

function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, value, i) => sum + value * (b[i] ?? 0), 0);
}
