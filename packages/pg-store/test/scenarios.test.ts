import { createInMemoryStorage } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { describe, test } from "vitest";
import { scratchFolder } from "../../../scripts/test-support/scratch.js";
import { scenarios } from "./scenarios.js";

// checks/postgres.test.ts runs the same scenarios on a real server.
describe.each([
  ["in memory", () => createInMemoryStorage()],
  ["on files", () => createFsStorage({ root: scratchFolder() })],
])("%s", (_, open) => {
  test.each(scenarios)("%s", (_, run) => run(open(), open()));
});
