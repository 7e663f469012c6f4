import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../../scripts/test-support/scratch.js";
import { scoreHalf } from "../../bench/src/quality/rules.quality.js";

test("a when that is derived from a real rule fires when the rule is broken, and is otherwise quiet", () => {
  const scores = scoreHalf(join(REPOSITORY, "../shared/data/rules"), "development");
  expect(scores.firesWhenBroken).toBeGreaterThanOrEqual(0.44);
  expect(scores.firesWhenObeyed).toBeLessThanOrEqual(0.08);
  expect(scores.needlessPerEvent).toBeLessThanOrEqual(0.04);
});
