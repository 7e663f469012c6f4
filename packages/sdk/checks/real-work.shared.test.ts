import { join } from "node:path";
import { createInMemoryStorage, createMem } from "@mem/sdk";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../../scripts/test-support/scratch.js";
import { readTree } from "../../bench/src/data-files.js";

test("a real work item is extracted, saved, fired and cited by the SDK alone", async () => {
  const mem = createMem({ storage: createInMemoryStorage() });
  const files = readTree(join(REPOSITORY, "../shared/data/extract/specs/bmad-docvet-epic-17"));
  const { outcomes } = await mem.review(await mem.extract({ files }), { yolo: true });
  const { slug, title } = outcomes.find((outcome) => outcome.title.includes("not pytest"));

  const session = mem.session();
  expect((await session.beforeTool({ name: "bash", input: "git status" })).context).toBe("");
  expect((await session.beforeTool({ name: "bash", input: "pytest tests/" })).context).toContain(title);
  expect((await session.endTurn({ replies: [`I read the workflow file. [memory:${title}]`] })).cited).toEqual([
    { slug, title },
  ]);
  expect((await mem.refs.list()).trackers).toMatchObject([{ slug, references: 1 }]);
});
