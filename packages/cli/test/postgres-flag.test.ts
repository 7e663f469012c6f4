import { expect, test } from "vitest";
import { ENABLED_CONFIG, scratchFolder, scratchProject } from "../../../scripts/test-support/scratch.js";

// `npm run test:postgres` runs the commands against a real server.
test("a wrong or unreachable store is an error that hides the password, and never falls back to files", () => {
  const project = scratchProject(ENABLED_CONFIG);
  const save = (url) =>
    project.memJson(["remember", "--type", "idea", "--title", "Split the tests", "--postgres", url]);
  const results = [
    save("mysql://me:hunter2@db/shop"),
    save(""),
    save(`postgres://me:hunter2@/shop?host=${scratchFolder()}`),
  ];
  expect(results).toMatchObject([
    { status: 2, json: { code: "invalid_argument" } },
    { status: 2, json: { code: "invalid_argument" } },
    { status: 1, json: { code: "storage_unavailable" } },
  ]);
  expect(JSON.stringify(results)).not.toContain("hunter2");
  expect(project.exists("memories")).toBe(false);
});
