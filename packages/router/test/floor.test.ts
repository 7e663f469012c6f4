import { createInMemoryStorage } from "@mem/core";
import { createRouter } from "@mem/router";
import { expect, test } from "vitest";

// A floor against regressions, on tasks written for this test. It is no measure of quality.
// Of each skill's tasks, `plain` shares words with its description, and `later` only with `past`.
const SKILLS = [
  [
    "migrate",
    "Write and run database schema migrations.",
    "write a migration for the orders schema",
    "add a nullable column to users",
    "add a column to invoices",
  ],
  [
    "release",
    "Tag a version and publish the package.",
    "publish version 2.4",
    "ship the hotfix to customers",
    "ship this to customers today",
  ],
  [
    "debug",
    "Find the cause of a crash or a failing test.",
    "the login test is failing",
    "the cart shows a blank page",
    "settings shows a blank page on Safari",
  ],
  [
    "profile",
    "Measure and improve performance.",
    "improve search performance",
    "the dashboard is slow to load",
    "checkout is slow",
  ],
  [
    "translate",
    "Translate interface text into other languages.",
    "translate the signup text",
    "we need German labels",
    "German labels for the footer",
  ],
  [
    "review",
    "Review a pull request for defects.",
    "review my pull request",
    "look over this diff",
    "look over the diff from Sam",
  ],
].map(([name, description, plain, past, later]) => ({ name, description, plain, past, later }));

const open = () =>
  createRouter({
    storage: createInMemoryStorage(),
    skills: SKILLS.map(({ name, description }) => ({ name, description })),
  });

async function routedRight(router, kind) {
  const routes = await Promise.all(SKILLS.map((skill) => router.route(skill[kind])));
  return routes.filter(({ skill }, i) => skill === SKILLS[i].name).length;
}

test("descriptions route at least five of six plain tasks, and outcomes teach five of six others", async () => {
  const router = await open();
  expect(await routedRight(router, "plain")).toBeGreaterThanOrEqual(5);
  expect(await routedRight(router, "later")).toBeLessThanOrEqual(1);

  for (const { name, past } of SKILLS) await router.log({ skill: name, task: past, outcome: "success" });
  expect(await routedRight(router, "later")).toBeGreaterThanOrEqual(5);
  expect(await routedRight(router, "plain")).toBeGreaterThanOrEqual(5);
});
