import { createConfig, createInMemoryStorage } from "@mem/core";
import { createMem } from "@mem/sdk";
import { expect, test } from "vitest";

test("the user is told once when a citation takes a memory past the rule threshold", async () => {
  const config = createConfig({ cruxMemories: { referenceTracking: { promotionToRuleThreshold: 2 } } });
  const mem = createMem({ storage: createInMemoryStorage(), config });
  await mem.remember("Releases are cut on Mondays");
  const notices = [];
  for (const _ of [1, 2, 3, 4])
    notices.push((await mem.session().endTurn({ replies: ["[memory:Releases are cut on Mondays]"] })).notice);
  expect(notices).toEqual([
    undefined,
    undefined,
    expect.stringContaining("mem refs rule releases-are-cut-on-mondays"),
    undefined,
  ]);
});
