import { createInMemoryStorage } from "@mem/core";
import { createSkillLifecycle } from "@mem/skill-lifecycle";
import { expect, test } from "vitest";

test("a later failure takes a run's success back, once, and counts towards demotion", async () => {
  const skills = createSkillLifecycle({ storage: createInMemoryStorage() });
  await skills.report({ status: "success", toolCalls: 8, name: "sales", summary: "Export sales" });
  await skills.apply(await skills.plan({ action: "promote", name: "sales" }));
  for (const runId of ["a", "b", "c", "d"]) await skills.invoke("sales", { runId });
  const fail = (runId: string) => skills.invoke("sales", { runId, status: "failed" });

  expect(await fail("a")).toMatchObject({ counted: true, skill: { invocationCount: 3, failureCount: 1 } });
  expect(await fail("a")).toMatchObject({ counted: false, skill: { invocationCount: 3, failureCount: 1 } });
  expect((await skills.invoke("sales", { runId: "a" })).counted).toBe(false);
  expect((await fail("d")).demotionProposal).toBeUndefined();
  expect((await fail("b")).demotionProposal).toBe("3 of its last 4 uses failed");
});
