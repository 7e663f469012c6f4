import { readFileSync } from "node:fs";
import { join } from "node:path";
import { relate } from "@mem/extract";
import { createLessonIndex } from "@mem/extract/internal";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../../scripts/test-support/scratch.js";

const lesson = (title) => ({ type: "learning", title }) as const;
const isHeld = ({ relation }) => relation === "duplicate" || relation === "conflict";

test("the index finds every duplicate and conflict that comparing all pairs finds", () => {
  const file = join(REPOSITORY, "packages/bench/data/relate/development/pairs.jsonl");
  const pairs = readFileSync(file, "utf8").trim().split("\n");
  const lessons = pairs.map((line) => JSON.parse(line)).flatMap(({ existing, candidate }) => [existing, candidate]);
  const index = createLessonIndex(lessons);
  for (const candidate of lessons) {
    const found = index.nearest(candidate, 0).map((neighbour) => neighbour.lesson);
    expect(new Set(found)).toEqual(new Set(lessons.filter((existing) => isHeld(relate(existing, candidate)))));
  }
});

test("a conflict is found behind any number of closer lessons, even with no word in common", () => {
  const crowd = Array.from({ length: 200 }, (_, i) => lesson(`Note ${i} about tabs`));
  const [first, ...others] = createLessonIndex([...crowd, lesson("Use spaces")]).nearest(lesson("Use tabs"), 3);
  expect(first).toMatchObject({ lesson: { title: "Use spaces" }, relation: "conflict" });
  expect(others).toHaveLength(2);
});

test("the nearest come first, even those judged novel", () => {
  const titles = ["Paint the shed", "Cold storage holds invoices from past tax audits", "Android cold start is slow"];
  const nearest = createLessonIndex(titles.map(lesson)).nearest(lesson("Profile the Android cold start"), 5);
  expect(nearest.map((neighbour) => [neighbour.lesson.title, neighbour.relation])).toEqual([
    [titles[2], "near-duplicate"],
    [titles[1], "novel"],
  ]);
  expect(createLessonIndex([]).nearest(lesson("Anything"), 5)).toEqual([]);
});
