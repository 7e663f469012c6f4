import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { score } from "../src/quality/crystallize.quality.js";

test.each(["held-out", "prose-held-out"])("derived triggers keep their quality on the %s notes", async (set) => {
  const figures = await score(fileURLToPath(new URL(`../data/crystallize/${set}`, import.meta.url)));
  expect(figures.fired_on_first_event).toBeGreaterThanOrEqual(16);
  expect(figures.false_alarm_rate).toBeLessThan(0.02);
});
