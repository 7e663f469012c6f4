import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../../scripts/test-support/scratch.js";
import { score } from "../../bench/src/quality/when.quality.js";

test("each when that a model wrote for a real rule is accepted, and fires when the rule is broken", async () => {
  const scores = await score(join(REPOSITORY, "../shared/data/rules"));
  expect(scores.firesWhenBroken).toBeGreaterThanOrEqual(0.88);
  expect(scores.firesWhenObeyed).toBeLessThanOrEqual(0.04);
  expect(scores.needlessPerEvent).toBeLessThanOrEqual(0.02);
});
