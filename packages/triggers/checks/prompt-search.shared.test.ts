import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../../scripts/test-support/scratch.js";
import { runTrials, tally } from "../../bench/src/quality/prompt-search.quality.js";

// The held-out projects are left out, so that nobody tunes to them to pass this check.
const totals = tally(runTrials(join(REPOSITORY, "../shared/data/rules"), "development"));
const rate = (measure: string): number => (totals[measure]?.count ?? Number.NaN) / (totals[measure]?.of ?? 0);

test.each([
  ["full.ordinary", 0.1],
  ["full.foreign", 0.01],
  ["full.real", 0.015],
  ["small.ordinary", 0.03],
  ["small.real", 0.003],
  ["single.real", 0.001],
])("%s shows at most %f memories per prompt", (measure, ceiling) => {
  expect(rate(measure)).toBeLessThanOrEqual(ceiling);
});

test.each([
  ["full.gist", 0.42],
  ["small.gist", 0.46],
  ["single.gist", 0.5],
])("%s finds at least %f of the rules", (measure, floor) => {
  expect(rate(measure)).toBeGreaterThanOrEqual(floor);
});
