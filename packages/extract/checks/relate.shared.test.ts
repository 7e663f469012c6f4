import { join } from "node:path";
import { createMemoryStore } from "@mem/core";
import { relate } from "@mem/extract";
import { createFsStorage } from "@mem/fs-store";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../../scripts/test-support/scratch.js";

const CONTRADICTION =
  "frozen-contract-documents-enable-mechanical-verification-of-large-refactors no-standalone-frozen-contract-documents";

test("a real store's one contradiction is found, with at most two false alarms", async () => {
  const storage = createFsStorage({ root: join(REPOSITORY, "../shared/data/crux-store") });
  const { memories } = await createMemoryStore({ storage }).list();
  expect(memories.length).toBeGreaterThanOrEqual(26);
  const pairs = memories.flatMap((a) => memories.filter((b) => a !== b).map((b) => [a, b] as const));
  const alarms = pairs
    .filter(([a, b]) => relate(a, b).relation === "conflict")
    .map((pair) =>
      pair
        .map(({ slug }) => slug)
        .sort()
        .join(" "),
    );
  expect(alarms.filter((alarm) => alarm === CONTRADICTION)).toHaveLength(2);
  expect(new Set(alarms).size - 1).toBeLessThanOrEqual(2);
});
