import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { startMockModel } from "../../../scripts/test-support/mock-model.js";
import { ENABLED_CONFIG, MEM_BIN, scratchProject } from "../../../scripts/test-support/scratch.js";
import { FINISHED, ITEM, NOTES, PNPM, TAX } from "../../extract/test/work-items.js";

function finishedProject() {
  const project = scratchProject({ ...ENABLED_CONFIG, ...FINISHED });
  project.commit();
  return project;
}

test("reporting changes nothing, yolo saves with triggers, and a second yolo adds nothing", () => {
  const { mem, memJson, git, commit } = finishedProject();
  const { status, json } = memJson(["extract", "."], { cwd: ITEM });
  expect([status, json.status, json.resolved_bugs]).toEqual([0, "ok", []]);
  expect(json.candidates[0]).toMatchObject({
    rank: 1,
    scope: "base",
    source: "20260401-checkout",
    conflicts: [],
    related_memories: [],
  });
  expect(mem(["extract", ITEM, "--yolo", "--dry-run"]).stdout).toContain("Would write memories/");
  expect(git("status", "--porcelain")).toBe("");

  expect(mem(["extract", ITEM, "--yolo"]).stdout).toMatch(/Saved memories\/.*\n {2}Fires on /);
  expect(memJson(["list"]).json.memories).toHaveLength(json.candidates.length);
  commit();
  expect(memJson(["extract", ITEM, "--yolo"])).toMatchObject({ status: 0, json: { status: "already_captured" } });
  expect(git("status", "--porcelain")).toBe("");
});

test("a lesson that names no call gets no trigger from its words", () => {
  const lessons = [
    "Always recompute the voucher total on the server, because anyone can edit the request.",
    "Never cache a voucher in Redis, because a revoked one stays valid for an hour.",
    "Voucher webhooks must be idempotent, because Stripe delivers the same event twice.",
  ];
  const notes = `# Notes\n\n## Lessons learned\n\n${lessons.map((lesson) => `- ${lesson}\n`).join("")}`;
  const { memJson } = scratchProject({ ...ENABLED_CONFIG, ...FINISHED, [`${ITEM}/notes.md`]: notes });
  const { outcomes } = memJson(["extract", ITEM, "--yolo"]).json.review;
  const triggers = outcomes.filter(({ title }) => /voucher/i.test(title)).map(({ triggers }) => triggers);
  expect(triggers).toEqual([undefined, undefined, undefined]);
});

test("without a terminal a question exits 3, also under yolo, until --proceed", () => {
  const { mem, memJson, exists } = scratchProject({ ...ENABLED_CONFIG, [`${ITEM}/notes.md`]: NOTES });
  expect(memJson(["extract", ITEM, "--yolo"])).toMatchObject({
    status: 3,
    json: { status: "needs_user_input", candidates: [], question: { id: "unverified" } },
  });
  expect(exists("memories")).toBe(false);
  expect(mem(["extract", `${ITEM}/*.md`, "--proceed"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('"20260401-checkout"'),
  });
  expect(mem(["extract", "../elsewhere"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`Available:\n  ${ITEM}`),
  });
});

test("a lesson that the finder words itself is held against a terse stored memory", () => {
  const { mem, memJson } = finishedProject();
  mem(["remember", "--type", "core", "--title", "use pnpm here"]);
  const { status, json } = memJson(["extract", ITEM, "--yolo"]);
  expect([status, json.review.questions]).toMatchObject([
    3,
    [{ message: expect.stringMatching(/never use pnpm.*"use pnpm here"/i) }],
  ]);
  expect(memJson(["list"]).json.memories.filter(({ title }) => title.includes("pnpm"))).toHaveLength(1);
});

test("an accepted lesson fires without the evidence that its file keeps", () => {
  const { mem } = finishedProject();
  mem(["extract", ITEM, "--yolo"]);
  const { stdout } = mem(["triggers", "test", "Bash: pnpm install"]);
  const [, slug] = /fired: ([\w-]+)/.exec(stdout);
  expect(stdout).toContain("only ships npm");
  expect(stdout).not.toContain("notes.md");
  expect(mem(["show", slug]).stdout).toContain("notes.md:5");
});

test("candidates and decisions go in as data", () => {
  const { mem, memJson, write } = finishedProject();
  mem(["remember", "--type", "core", "--title", "use pnpm here"]);
  write({ "mine.json": JSON.stringify({ candidates: [PNPM, TAX] }) });
  const command = ["extract", ITEM, "--candidates", "mine.json"];
  expect(memJson([...command, "--yolo"])).toMatchObject({
    status: 3,
    json: { review: { outcomes: [{ candidate: "tax" }], questions: [{ id: "pnpm" }] } },
  });
  const input = JSON.stringify([{ candidate: "pnpm", action: "keep-both", existing_note: "On laptops" }]);
  expect(mem([...command, "--decisions", "-"], { input }).status).toBe(0);
  expect(memJson(["show", "use-pnpm-here"]).json.description).toContain("On laptops");
  expect(memJson([...command, "--decisions", "-"], { input: "[{" })).toMatchObject({
    status: 2,
    json: { error: expect.stringContaining("standard input:1") },
  });
});

test("the model flags reach an OpenAI-compatible endpoint, with only the key meant for it", async () => {
  const { root, env } = finishedProject();
  const replies = [JSON.stringify({ candidates: [{ ...TAX, title: "From the model" }] }), 401];
  const { url, requests } = await startMockModel(() => replies.shift());
  const args = [MEM_BIN, "extract", ITEM, "--model", "any", "--model-url", url];
  const run = (more) => promisify(execFile)(process.execPath, args, { cwd: root, env: { ...env, ...more } });

  expect((await run({ MEM_MODEL_API_KEY: "mine" })).stdout).toContain("From the model");
  await expect(run({ OPENAI_API_KEY: "other" })).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/answered 401.*MEM_MODEL_API_KEY/),
  });
  expect(requests.map(({ url, headers }) => `${url} ${headers.authorization}`)).toEqual([
    "/v1/chat/completions Bearer mine",
    "/v1/chat/completions undefined",
  ]);
});

test("without a path it lists the work items", () => {
  expect(finishedProject().mem(["extract"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`Available:\n  ${ITEM}`),
  });
});

test("the report says only what is true of --yolo and of the saved triggers", () => {
  const { mem, memJson } = finishedProject();
  mem(["remember", "--type", "core", "--title", "use pnpm here"]);
  expect(mem(["extract", ITEM]).stdout).toMatch(/those\s+without\s+a\s+conflict.*--decisions/s);
  const { outcomes } = memJson(["extract", ITEM, "--yolo", "--dry-run"]).json.review;
  const live = outcomes.filter(({ triggers }) => triggers?.events.includes("PreToolUse"));
  expect(mem(["extract", ITEM, "--yolo"]).stdout.match(/^ {2}Fires on (?:calls|edits)/gm) ?? []).toHaveLength(
    live.length,
  );
});
