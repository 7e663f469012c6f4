import { createConfig, createInMemoryStorage } from "@mem/core";
import { extract } from "@mem/extract";
import { describe, expect, test } from "vitest";
import { FINISHED, ITEM, NOTES } from "./work-items.js";

const workDirs = [
  ".kiro/specs",
  "openspec/changes",
  "impl",
  ".planning/phases",
  "backlog/completed",
  "codev/specs",
  "codev/plans",
  "codev/reviews",
  "conductor/tracks",
  "conductor/archive",
];
const config = createConfig({ extract: { workDirs } });
const run = (files, path, options = {}) =>
  extract({ storage: createInMemoryStorage({ files }), config, path, ...options });
const [TICKED, OPEN] = ["- [x] One\n- [x] Two\n", "- [x] One\n- [ ] Two\n"];

describe.each([
  [
    "spec-kit",
    "001-a",
    { "specs/001-a/spec.md": "**Status**: Draft", "specs/001-a/tasks.md": TICKED },
    { "specs/001-a/tasks.md": OPEN },
  ],
  [
    "Kiro",
    "a",
    { ".kiro/specs/a/design.md": "x", ".kiro/specs/a/spec.json": '{"phase": "implementation-complete"}' },
    { ".kiro/specs/a/spec.json": '{"phase": "design"}' },
  ],
  [
    "OpenSpec",
    "2026-a",
    { "openspec/changes/archive/2026-a/proposal.md": "x", "openspec/changes/archive/2026-a/tasks.md": TICKED },
    { "openspec/changes/archive/2026-a/tasks.md": OPEN },
  ],
  [
    "BMAD",
    "epic-7",
    { "impl/7-1-a.md": "Status: done", "impl/epic-7-retro-2026.md": "x", "impl/8-1-b.md": "Status: review" },
    { "impl/7-2-b.md": "Status: review" },
  ],
  [
    "GSD",
    "03-a",
    { ".planning/phases/03-a/03-01-PLAN.md": "x", ".planning/phases/03-a/03-01-SUMMARY.md": "x" },
    { ".planning/phases/03-a/03-02-PLAN.md": "x" },
  ],
  [
    "Backlog.md",
    "task-9",
    { "backlog/completed/task-9 - Do it.md": "---\nstatus: Done\n---\nx" },
    { "backlog/completed/task-9.1 - Part.md": "---\nstatus: To Do\n---\nx" },
  ],
  [
    "Codev",
    "0004-a",
    { "codev/specs/0004-a.md": "Status: draft", "codev/plans/0004-a.md": OPEN, "codev/reviews/0004-a.md": "x" },
    { "codev/reviews/0004-a.md": undefined },
  ],
  [
    "Conductor",
    "a_2026",
    { "conductor/archive/a_2026/plan.md": TICKED, "conductor/archive/a_2026/metadata.json": '{"status": "new"}' },
    { "conductor/archive/a_2026/plan.md": "- [~] One" },
  ],
  [
    "CRUX",
    "2026-a",
    { "specs/2026-a/spec-a.md": "## Status\nCompleted with exceptions" },
    { "specs/2026-a/status.yml": "aggregate_state: blocked" },
  ],
])("%s", (_, id, finished, unfinishing) => {
  test("a finished item is found by its id and verified", async () => {
    expect(await run(finished, id)).toMatchObject({
      status: "nothing_found",
      source: id,
      verification: { complete: true },
    });
  });

  test("an unfinished one asks first", async () => {
    const files = Object.fromEntries(Object.entries({ ...finished, ...unfinishing }).filter(([, text]) => text));
    const { status, question } = await run(files, id);
    expect([status, question.id, question.options.map((option) => option.id)]).toEqual([
      "needs_user_input",
      "unverified",
      ["proceed", "abort"],
    ]);
    expect((await run(files, id, { proceed: ["unverified"] })).status).toBe("nothing_found");
  });
});

test.each(["status: complete", "Status: Completed", '\uFEFFstatus: "DONE"\r\n'])(
  "the state file %j counts as complete",
  async (state) => {
    const text = `${state}\nsubtasks:\n  a: {status: completed}\n  b: {status: completed}\n`;
    const { verification, candidates } = await run({ ...FINISHED, [`${ITEM}/_execution-state.yml`]: text }, ITEM);
    expect(verification).toMatchObject({ complete: true, subtasks: 2 });
    expect(candidates.length).toBeGreaterThan(0);
  },
);

test.each(["in_progress", "failed", "incomplete", "not complete"])(
  "the status %s aborts, even with proceed",
  async (status) => {
    const files = { ...FINISHED, [`${ITEM}/_execution-state.yml`]: `status: ${status}\n` };
    await expect(run(files, ITEM, { proceed: true })).rejects.toMatchObject({
      code: "work_incomplete",
      message: expect.stringContaining(status),
    });
  },
);

test.each([
  [
    "a start commit that is no hash",
    "status: complete\nstart_commit: --output=x\n",
    /:2: "start_commit" must be a commit hash/,
  ],
  ["broken YAML", "status: [\n", /not valid/],
])("%s in the state file is refused", async (_, text, message) => {
  await expect(run({ ...FINISHED, [`${ITEM}/_execution-state.yml`]: text }, ITEM)).rejects.toThrow(message);
});

test.each([
  ["docs/other", "work_item_outside"],
  ["specs", "work_item_outside"],
  ["specs/../docs/other", "work_item_outside"],
  ["specs/typo", "work_item_not_found"],
])("%s is refused, listing what there is", async (path, code) => {
  const failure = { code, message: expect.stringContaining(`Available:\n  ${ITEM}`) };
  await expect(run({ ...FINISHED, "docs/other/notes.md": NOTES }, path)).rejects.toMatchObject(failure);
});

test("an item without artifacts, disabled memories and missing input are errors", async () => {
  await expect(
    run({ [`${ITEM}/_execution-state.yml`]: "status: complete", [`${ITEM}/a.png`]: "x" }, ITEM),
  ).rejects.toMatchObject({ code: "no_artifacts" });
  await expect(
    run(FINISHED, ITEM, { config: createConfig({ flags: { enableMemories: false } }) }),
  ).rejects.toMatchObject({ code: "memories_disabled" });
  await expect(extract({})).rejects.toMatchObject({ code: "invalid_argument" });
});

test("UTF-16 with CRLF gives the clean file's candidates, and an unreadable file costs one diagnostic", async () => {
  const saved = Buffer.from(`\uFEFF${NOTES.replaceAll("\n", "\r\n")}`, "utf16le");
  const result = await run(
    { ...FINISHED, [`${ITEM}/notes.md`]: saved, [`${ITEM}/old.md`]: Buffer.from("Café", "latin1") },
    ITEM,
  );
  expect(result.candidates).toEqual((await run(FINISHED, ITEM)).candidates);
  expect(result.diagnostics).toMatchObject([{ file: `${ITEM}/old.md`, code: "invalid_encoding" }]);
});

test("a secret reaches no candidate, and lines after a private key keep their numbers", async () => {
  const key = `\`\`\`\n-----BEGIN ${"PRIVATE"} KEY-----\n${"A1b2".repeat(16)}\n-----END PRIVATE KEY-----\n\`\`\`\n`;
  const text = key + NOTES.replace("a minute", "a minute with TAX_TOKEN=hunter2x9");
  const { candidates } = await extract({ files: [{ path: "notes.md", text }] });
  expect(JSON.stringify(candidates)).toMatch(/100 requests/);
  expect(JSON.stringify(candidates)).not.toMatch(/hunter2x9|A1b2/);
  for (const { from, to, quote } of candidates.map(({ evidence }) => evidence[0])) {
    expect(
      text
        .split("\n")
        .slice(from - 1, to)
        .join("\n"),
    ).toContain(quote);
  }
});

test("naming only some files of a flat item says what was left out", async () => {
  const [parent, child] = ["backlog/completed/task-7 - Cart.md", "backlog/completed/task-7.1 - Tax.md"];
  const files = { [parent]: "---\nstatus: Done\n---\n", [child]: `---\nstatus: Done\n---\n${NOTES}` };
  expect((await run(files, parent)).diagnostics).toMatchObject([
    { code: "partial_work_item", message: expect.stringContaining("by its id, task-7") },
  ]);
  expect((await run(files, "task-7")).diagnostics).toEqual([]);
});
