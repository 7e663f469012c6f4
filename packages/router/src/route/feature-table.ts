/** What a feature says about a skill, as places in its row. */
export const COLUMN = {
  /** What the feature counts next to a plain word. */
  weight: 0,
  /** BM25's saturated frequency in the description alone, and together with the successful tasks. */
  stated: 1,
  frequency: 2,
  /** The feature's part of the description, of the successful tasks and of the failed ones, each a unit vector. */
  described: 3,
  succeeded: 4,
  failed: 5,
  /** Its weight in the skill's regression from features to outcome. */
  slope: 6,
  /** How fully the skill counts as having the feature, from 0 to 1. */
  share: 7,
} as const;
export const ROW = 8;

export interface Example {
  /** Where the row of each feature starts. */
  features: number[];
  /** The length of its feature vector. */
  length: number;
  weight: number;
  value: number;
}

/** BM25's two constants, what a word of a successful task counts there, and how that shrinks as successes pile up. */
export const BM25 = { k1: 1.5, b: 0.7, mention: 0.7, crowding: 0.2 };
const FAILURE_TARGET = -0.3;

/** The rows while they are worked out. */
export class FeatureTable {
  readonly cells: Float64Array;

  constructor(rows: number) {
    this.cells = new Float64Array(rows * ROW);
  }

  get(at: number): number {
    return this.cells[at] as number;
  }

  add(at: number, amount: number): void {
    this.cells[at] = (this.cells[at] as number) + amount;
  }

  lengthOf(rows: readonly number[]): number {
    let squares = 0;
    for (const row of rows) squares += this.get(row + COLUMN.weight) ** 2;
    return Math.sqrt(squares) || 1;
  }

  learn({ features, length, weight, value }: Example, brevity: number): void {
    for (const row of features) {
      const part = this.get(row + COLUMN.weight) / length;
      this.add(row + COLUMN.succeeded, weight * value * part);
      this.add(row + COLUMN.failed, weight * (1 - value) * part);
      this.add(row + COLUMN.frequency, weight * value * brevity * BM25.mention);
    }
  }

  /**
   * Ridge regression from features to outcome, starting from the description, in two passes of coordinate descent.
   * Each pass ends on the latest run, which therefore has the last word.
   */
  fitSlopes(examples: readonly Example[]): void {
    const applied = new Map<Example, number>();
    for (const example of [...examples, ...examples]) {
      const { features, length, weight, value } = example;
      let predicted = 0;
      for (const row of features) predicted += (this.get(row + COLUMN.slope) * this.get(row + COLUMN.weight)) / length;
      const target = value + (1 - value) * FAILURE_TARGET;
      const step = (weight * (target - predicted) - (applied.get(example) ?? 0)) / (1 + weight);
      applied.set(example, step);
      for (const row of features) this.add(row + COLUMN.slope, (step * this.get(row + COLUMN.weight)) / length);
    }
  }
}

/** The place of a feature among a model's keys, or -1. */
export function indexOfKey(keys: Int32Array, key: number): number {
  let from = 0;
  for (let to = keys.length; from < to; ) {
    const middle = (from + to) >>> 1;
    if ((keys[middle] as number) < key) from = middle + 1;
    else to = middle;
  }
  return from < keys.length && keys[from] === key ? from : -1;
}
