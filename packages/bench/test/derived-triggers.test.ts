import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { score } from "../src/quality/crystallize.quality.js";

test.each([
  ["held-out", 15],
  ["prose-held-out", 13],
])("derived triggers keep their quality on the %s notes", async (set, fired) => {
  const figures = await score(fileURLToPath(new URL(`../data/crystallize/${set}`, import.meta.url)));
  expect(figures.fired_on_first_event).toBeGreaterThanOrEqual(fired);
  expect(figures.false_alarm_rate).toBeLessThan(0.02);
});
