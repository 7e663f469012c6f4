import { expect, test } from "vitest";
import { ENABLED_CONFIG } from "../../../scripts/test-support/scratch.js";
import { connect } from "./mcp-support.js";

test("an agent words, previews and saves the lessons of three items in three calls", async () => {
  const lessons = {
    a: "A shared pipeline template should go a long way to resolve this pain point.",
    b: "Never run `prisma migrate reset`, because it wipes the staging database.",
    c: "Cache tax rates for one hour, because the tax service limits requests.",
  };
  const files = Object.entries(lessons).flatMap(([name, lesson]) => [
    [`specs/${name}/tasks.md`, "- [x] Ship\n"],
    [`specs/${name}/review.md`, `## Lessons learned\n\n- ${lesson}\n`],
  ]);
  const { call, exists, read } = await connect({ ...ENABLED_CONFIG, ...Object.fromEntries(files) });
  const item = { paths: ["a", "b", "c"] };
  const { candidates } = await call("extract", item);
  expect(candidates[0]).toEqual({ id: expect.any(String), passage: lessons.a, at: "specs/a/review.md:3" });

  const edit = { type: "core", title: "Build every pipeline from the shared template", description: "One-offs drift." };
  const decisions = [
    { candidate: candidates[0].id, action: "accept", edit, when: { edits: [".github/workflows/*.yml"] } },
    { candidate: candidates[1].id, action: "accept" },
    { candidate: candidates[2].id, action: "skip" },
  ];
  expect(await call("extract", { ...item, decisions, dry_run: true })).toMatchObject({
    outcomes: [
      { arrives: expect.stringContaining(".github/workflows") },
      { arrives: expect.stringContaining("prisma") },
    ],
    skipped: 1,
  });
  expect(exists("memories")).toBe(false);
  const { outcomes } = await call("extract", { ...item, decisions });
  expect(read(`memories/core/${outcomes[0].slug}.memory.md`)).toContain(".github/workflows/*.yml");
  expect(await call("extract", { finished: true })).toEqual({ status: "already_captured", candidates: [] });
});
