import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../../scripts/test-support/scratch.js";
import { memoryFile, openProject, TODAY, trackerAt } from "../test/project.js";

const FOLDER = join(REPOSITORY, "../shared/data/crux-store/.crux/reference-tracking");

test.each(readdirSync(FOLDER))("recording to %s changes only the lines that it should", async (name) => {
  const slug = name.replace(".refs.yml", "");
  const before = readFileSync(join(FOLDER, name), "utf8");
  const strength = Number(/^strength: (\d+)/m.exec(before)?.[1]);
  const counted = before
    .replace(/^references: (\d+)/m, (_, count) => `references: ${Number(count) + 1}`)
    .replace(/^last_referenced: .*/m, `last_referenced: ${TODAY}`);
  const record = async (conversation: string) => {
    const { refs, read } = openProject({ ...memoryFile(slug, { strength }), [trackerAt(slug)]: before });
    await refs.record(slug, { conversation });
    return read(trackerAt(slug));
  };

  expect(await record("new")).toBe(`${counted}  - conversation_id: "new"\n    count: 1\n    last: ${TODAY}\n`);
  const known = /conversation_id: "(.*)"/.exec(before)?.[1] ?? "";
  expect(await record(known)).toBe(counted.replace(/count: 1\n {4}last: .*/, `count: 2\n    last: ${TODAY}`));
});
