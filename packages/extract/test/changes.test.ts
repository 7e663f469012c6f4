import { utimesSync } from "node:fs";
import { join } from "node:path";
import { extract } from "@mem/extract";
import { createFsStorage, createGit } from "@mem/fs-store";
import { expect, test } from "vitest";
import { scratchFolder, scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";
import { FINISHED, ITEM } from "./work-items.js";

const sources = (count, name = "file") =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`src/${name} ${i}.ts`, `${name}${i}\n`]));
const run = ({ root, env }, options = {}) =>
  extract({ storage: createFsStorage({ root }), git: createGit({ root, env }), path: ITEM, ...options });
const state = (line) => ({ [`${ITEM}/_execution-state.yml`]: `status: complete\n${line}\n` });

test("counts committed, renamed, edited and new files since the start commit, but not touched ones", async () => {
  const project = scratchProject(sources(5, "old"));
  const start = project.commit();
  project.write({ ...FINISHED, ...sources(2), "memories/idea/a.memory.md": "---\ntitle: A\n---\n" });
  project.git("mv", "src/old 0.ts", "src/moved.ts");
  project.commit();
  project.write({ ...state(`start_commit: ${start}`), "src/old 1.ts": "edited\n", "src/untracked.ts": "x" });
  utimesSync(join(project.root, "src/old 2.ts"), 1, 1);
  expect((await run(project)).changes).toEqual({ count: 5, threshold: 50 });
});

test("past the threshold it asks, and each option leads on", async () => {
  const project = scratchProject(sources(9, "old"));
  project.commit();
  project.write({ ...FINISHED, ...sources(51) });
  project.commit();
  const { status, question, candidates } = await run(project);
  expect([status, candidates]).toEqual(["needs_user_input", []]);
  expect(question.message).toBe(
    "Found 51 changed files since spec start (threshold: 50). Many changes may be unrelated to this spec, which could reduce extraction quality.",
  );
  expect(question.options.map(({ id }) => id)).toEqual(["proceed", "increase-threshold", "abort"]);
  expect([(await run(project, { proceed: true })).status, (await run(project, { maxChanges: 51 })).status]).toEqual([
    "ok",
    "ok",
  ]);
});

test("a start time picks the last commit before it", async () => {
  const project = scratchProject();
  for (const day of [1, 2, 3]) {
    project.write(sources(day, `day${day}`));
    project.git("add", "--all");
    await createGit({ root: project.root, env: { ...project.env, GIT_COMMITTER_DATE: `2026-04-0${day}T12:00:00Z` } })([
      "commit",
      "-m",
      "Work",
    ]);
  }
  const countFrom = async (time) => {
    project.write({ ...FINISHED, ...state(`started_at: ${time}`) });
    return (await run(project)).changes.count;
  };
  expect([
    await countFrom("2026-04-02 13:00:00"),
    await countFrom("2026-04-02T13:00:00+02:00"),
    await countFrom("2026-01-01"),
  ]).toEqual([3, 5, 6]);
});

test("an unknown start commit is reported, and a folder without git is not counted", async () => {
  const project = scratchProject({ ...FINISHED, ...state("start_commit: 06531e8") });
  project.commit();
  expect(await run(project)).toMatchObject({
    changes: { count: 0 },
    diagnostics: [{ code: "unknown_commit", message: expect.stringContaining("06531e8") }],
  });
  const root = scratchFolder();
  writeFiles(root, FINISHED);
  const plain = await run({ root, env: project.env });
  expect([plain.status, plain.changes]).toEqual(["ok", undefined]);
});
