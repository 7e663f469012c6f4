import { join } from "node:path";
import { createMem } from "@mem/sdk";
import { expect, test } from "vitest";
import { COUNTED_SINCE_2001, REPOSITORY, scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";
import { readTree } from "../../cli/test/reliability/crashes/trees.js";
import { inMemory, memoryFile } from "./support.js";

const SHOP = readTree(join(REPOSITORY, "examples/shop"));
const ITEM = "specs/20260312-discount-codes";

test("finished work is extracted, saved, fired and cited, with no disk", async () => {
  const { mem, run } = inMemory(SHOP);
  const { outcomes } = await mem.review(await mem.extract(ITEM), { yolo: true });
  const { slug, title, arrives } = outcomes.find((outcome) => outcome.title.includes("migrate reset"));
  expect(arrives).toContain("prisma migrate reset");
  expect((await run("npx prisma migrate reset")).context).toContain(title);
  expect((await mem.session().endTurn({ replies: [`[memory:${title}]`] })).cited).toEqual([{ slug, title }]);
  expect((await mem.refs.list()).trackers).toMatchObject([{ slug, references: 1 }]);
});

test("a decision takes when and block, also for a lesson that is already stored", async () => {
  const { mem, run } = inMemory(SHOP);
  const extraction = await mem.extract(ITEM);
  const accept = (more) =>
    mem.review(extraction, { decisions: [{ candidate: extraction.candidates[0].id, action: "accept", ...more }] });
  await expect(accept({ when: { runs: ["^a"] } })).rejects.toThrow(/regex/);
  expect((await accept({ when: { runs: ["one"] } })).outcomes).toMatchObject([
    { outcome: "created", arrives: "Fires on calls of `one`." },
  ]);
  await accept({ when: { runs: ["two"] }, block: true });
  expect([(await run("one")).block, (await run("two")).block]).toEqual([expect.any(String), expect.any(String)]);
});

test("extract uses the model that createMem was given", async () => {
  const quote = "It only passed once I froze the clock.";
  const candidates = [
    { type: "learning", title: "Freeze the clock in tests", description: "Else it is flaky.", evidence: [{ quote }] },
  ];
  const { mem } = inMemory({}, { model: async () => JSON.stringify({ candidates, titles: [], verdicts: [] }) });
  expect((await mem.extract({ files: [{ path: "log.md", text: quote }] })).candidates).toMatchObject([
    { title: "Freeze the clock in tests" },
  ]);
});

test("sleep asks first, and applies only the plan that was reviewed", async () => {
  const old = (title) => memoryFile(title, "created: 2001-01-01");
  const { mem, storage } = inMemory({
    ...COUNTED_SINCE_2001,
    "memories/idea/fax.memory.md": old("Fax it"),
    "memories/idea/telex.memory.md": old("Telex it"),
  });
  const reviewed = await mem.sleep();
  expect([reviewed.status, (await mem.list()).length]).toEqual(["needs_user_input", 3]);
  await storage.update("memories/idea/post.memory.md", () => Buffer.from(old("Post it")));
  expect(await mem.sleep({ reviewed, skip: ["telex"] })).toMatchObject({
    status: "applied",
    actions: [{ slug: "fax" }],
  });
  expect((await mem.list()).map(({ slug }) => slug)).toEqual(["witness", "post", "telex"]);
});

test("crystallize proposes, writes on acceptance, and the notes are then memories", async () => {
  const { root, home, env } = scratchProject();
  const note =
    "---\nname: no-force\ndescription: Never run git push --force\n---\nUse `git push --force-with-lease`.\n";
  writeFiles(home, { [`.claude/projects/${root.replace(/[^a-zA-Z0-9]/g, "-")}/memory/no-force.md`]: note });
  const mem = createMem({ dir: root, env });
  await mem.triggers.createStore();
  expect([(await mem.crystallize()).status, await mem.list()]).toEqual(["proposed", []]);
  expect(await mem.crystallize({ yolo: true })).toMatchObject({ status: "done", sample: { fired: true } });
  expect(await mem.list()).toMatchObject([{ slug: "no-force", blocks: false }]);
});

test("a manifest takes when, and cannot block every command", async () => {
  const { mem, run } = inMemory();
  await mem.triggers.createStore();
  const crystallizer = await mem.crystallizer();
  const memories = [
    { name: "a", description: "Use pnpm", body: "Always.", when: { runs: ["npm install"] } },
    {
      name: "b",
      description: "Stop",
      body: "Now.",
      events: ["PreToolUse"],
      trigger_pretool: ["Bash:.*"],
      enforce: "block",
    },
  ];
  expect(await crystallizer.apply(await crystallizer.planWrite({ memories }))).toMatchObject({
    written: [{ name: "a" }],
    errors: [{ name: "b", reason: expect.stringContaining("every such call") }],
  });
  expect((await run("npm install")).context).toContain("Use pnpm");
});

test("routing, skills and doctor work on any storage", async () => {
  const { mem } = inMemory({ ...SHOP, "memories/core/bad.memory.md": memoryFile("A", 'trigger_prompt: "("') });
  await (await mem.router()).log({ skill: "debug", task: "fix the cart", outcome: "success" });
  expect(await mem.route("fix the cart")).toMatchObject({ skill: "debug", evidence: { succeeded: 1 } });
  await (await mem.skills()).report({ status: "success", toolCalls: 7, summary: "Draft the release notes" });
  expect((await (await mem.skills()).list()).skills).toMatchObject([{ stage: "draft" }]);
  const { ok, findings } = await mem.doctor();
  expect([ok, findings.filter(({ status }) => status === "error")]).toMatchObject([
    false,
    [{ code: "invalid-pattern" }],
  ]);
  await expect(mem.guards()).rejects.toThrow(/on a disk/);
});
