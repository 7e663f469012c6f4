import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { score } from "../src/quality/relate.quality.js";

// A floor against regressions, on the pairs that `relate` was tuned on. It is no measure of quality.
test("relate still tells conflicts and duplicates from unrelated lessons", async () => {
  const figures = await score(fileURLToPath(new URL("../data/relate/development", import.meta.url)));
  expect(figures).toMatchObject({ pairs: 64, dropped: 0, missedCopies: 0 });
  expect(figures.accuracy).toBeGreaterThanOrEqual(0.78);
  expect(figures.conflictRecall).toBeGreaterThanOrEqual(0.85);
  expect(figures.conflictPrecision).toBeGreaterThanOrEqual(0.9);
  expect(figures.noise).toBeLessThanOrEqual(0.32);
});
