import { existsSync } from "node:fs";
import { join } from "node:path";
import { createMem } from "@mem/sdk";
import { expect, test } from "vitest";
import { scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";
import { inMemory, memoryFile, STORE, slugsOf, triggerFile } from "./support.js";

const TITLE = "Use pnpm, never npm or bun";
const PNPM = triggerFile(
  "pnpm-only",
  TITLE,
  "# ours\nevents: PreToolUse\ntrigger_pretool: Bash:^(npm|bun)\\b\nenforce: block\nowner: web",
  "The lockfile is pnpm-lock.yaml.",
);
const FILE = `${STORE}/pnpm-only.md`;

test("list, show, recall and the conflict check see a trigger file", async () => {
  const { mem } = inMemory(PNPM);
  const entry = {
    slug: "pnpm-only",
    title: TITLE,
    description: "The lockfile is pnpm-lock.yaml.",
    path: FILE,
    blocks: true,
  };
  expect(await mem.list()).toMatchObject([entry]);
  expect(await mem.show(TITLE)).toMatchObject(entry);
  expect((await mem.recall("lockfile")).results).toMatchObject([entry]);
  expect(await mem.remember(TITLE)).toMatchObject({ status: "already_stored", slug: "pnpm-only" });
  for (const title of ["Never use pnpm", "We moved to bun"]) {
    expect(await mem.remember(title)).toMatchObject({
      status: "needs_user_input",
      nearest: [{ slug: "pnpm-only", relation: "conflict" }],
    });
  }
  expect(await mem.remember("Use the npm registry mirror")).toMatchObject({ status: "created" });
  const files = [{ path: "a.md", text: "## Lessons learned\n\n- Never use pnpm, because it broke the deploy image." }];
  expect((await mem.extract({ files })).candidates[0].conflicts).toMatchObject([{ slug: "pnpm-only" }]);
});

test.each([{ action: "replace", memory: "We use pnpm" }, "replace"])(
  "replacing the pnpm memory by %j leaves no block that orders pnpm",
  async (resolve) => {
    const { mem, run } = inMemory({ ...PNPM, "memories/core/pnpm.memory.md": memoryFile("We use pnpm") });
    const saved = await mem.remember("We moved to bun", { resolve });
    expect(saved).toMatchObject({
      status: "replaced",
      slug: "pnpm",
      droppedBlocks: [{ title: TITLE }],
      archived: [{ path: FILE }],
    });
    expect(await run("bun install")).toEqual({ context: "", memories: [], faults: [], overridden: [] });
    expect((await mem.list()).map(({ title }) => title)).toEqual(["We moved to bun"]);
    await mem.restore("pnpm-only");
    expect((await run("bun install")).block).toContain(TITLE);
  },
);

test("rewording a memory leaves the rule that agrees with it alone", async () => {
  const { mem, run } = inMemory({ ...PNPM, "memories/core/pnpm.memory.md": memoryFile("We use pnpm") });
  expect(
    await mem.remember("pnpm is the package manager", { resolve: { action: "replace", memory: "pnpm" } }),
  ).toMatchObject({ droppedBlocks: [] });
  expect((await run("npm install")).block).toBeDefined();
});

test("a trigger file is edited in place, and its old text is kept when it is replaced", async () => {
  const { mem, run, read } = inMemory(PNPM);
  await mem.update("pnpm-only", { when: { runs: ["yarn"] } });
  expect(await read(FILE)).toBe(
    `---\nname: pnpm-only\ndescription: ${TITLE}\n# ours\nenforce: block\nowner: web\nwhen: {"runs":["yarn"]}\n---\nThe lockfile is pnpm-lock.yaml.\n`,
  );
  expect([(await run("npm i")).block, (await run("yarn")).block]).toEqual([undefined, expect.any(String)]);
  const { originalPath, droppedBlocks } = await mem.remember("Use yarn", { resolve: "replace" });
  expect([await read(originalPath), slugsOf(droppedBlocks)]).toEqual([
    expect.stringContaining("pnpm-lock"),
    ["pnpm-only"],
  ]);
  expect(await read(FILE)).not.toContain("pnpm-lock");
  expect([(await run("yarn")).context, (await run("pnpm i")).context]).toEqual([
    "",
    expect.stringContaining("Use yarn"),
  ]);
});

test("keeping both notes it in the trigger file, and sleep then lists no conflict", async () => {
  const { mem, run } = inMemory(PNPM);
  await mem.remember("Never use pnpm", {
    resolve: { action: "keep-both", note: "In the image", existingNote: "On laptops" },
  });
  expect((await mem.show("pnpm-only")).body).toContain("On laptops");
  expect([(await mem.sleep({ dryRun: true })).conflicts, (await run("npm i")).block]).toEqual([[], expect.any(String)]);
});

test("a trigger file is cited, counted, and kept by sleep and the report", async () => {
  let now = new Date("2026-01-01");
  const { mem, read } = inMemory(
    { ...PNPM, "memories/core/no.memory.md": memoryFile("Never use pnpm") },
    { now: () => now },
  );
  expect((await mem.session().endTurn({ replies: ["[memory:pnpm-only]"] })).cited).toEqual([
    { slug: "pnpm-only", title: TITLE },
  ]);
  await mem.refs.record(TITLE, { work: "a" });
  expect((await mem.refs.list()).trackers).toMatchObject([{ slug: "pnpm-only", references: 2, orphaned: false }]);
  expect((await mem.report()).memories).toMatchObject({
    active: 2,
    mostCited: { items: [{ slug: "pnpm-only" }] },
    pairs: { total: 1 },
  });

  await mem.update("pnpm-only", { block: false });
  const text = await read(FILE);
  for (const month of ["09", "10", "11", "12"]) {
    now = new Date(`2026-${month}-01`);
    await mem.session().endTurn({ replies: ["Done."] });
  }
  now = new Date("2027-01-01");
  expect(await mem.sleep({ yolo: true })).toMatchObject({
    actions: [],
    flagged: [{ slug: "pnpm-only" }],
    conflicts: [{}],
  });
  expect(await read(FILE)).toBe(text);
});

test("a forgotten rule stops blocking, in either location of its store", async () => {
  const legacy = Object.fromEntries(
    Object.entries(PNPM).map(([path, text]) => [path.replace(".workflow", ".claude"), text]),
  );
  const { mem, run } = inMemory({ ...PNPM, ...legacy });
  await mem.refs.record("pnpm-only", { work: "a" });
  expect(await mem.forget("pnpm-only")).toMatchObject({ droppedBlocks: [{ slug: "pnpm-only" }], remaining: [] });
  expect([(await run("npm i")).block, await mem.list(), (await mem.refs.list()).trackers]).toEqual([undefined, [], []]);
  await expect(mem.forget("pnpm-only")).rejects.toMatchObject({ code: "memory_not_found" });
});

test("a rule in the user's own store is listed, changed and forgotten there, and never copied into the project", async () => {
  const { root, home, env, git } = scratchProject();
  writeFiles(join(home, ".workflow/synapsys-shared"), { ".synapsys.json": "{}", "pnpm-only.md": PNPM[FILE] });
  const file = join(home, ".workflow/synapsys-shared/pnpm-only.md");
  const mem = createMem({ dir: root, env });
  expect(await mem.list()).toMatchObject([{ slug: "pnpm-only", path: file }]);
  expect((await mem.remember("We moved to bun", { resolve: "replace" })).originalPath).toContain(home);
  expect(await mem.list()).toMatchObject([{ title: "We moved to bun" }]);
  await mem.forget("pnpm-only");
  expect([existsSync(file), git("status", "--porcelain")]).toEqual([false, ""]);
});

test("two memories of one name can each be reached, and forgetting one names the other", async () => {
  const { mem, run } = inMemory({ ...PNPM, "memories/core/pnpm-only.memory.md": memoryFile("Install with care") });
  expect(slugsOf(await mem.list())).toEqual(["pnpm-only", "pnpm-only.local"]);
  expect(slugsOf((await run("npm i")).memories)).toEqual(["pnpm-only.local"]);
  expect((await mem.forget("pnpm-only")).remaining).toMatchObject([{ path: FILE }]);
  expect((await mem.remember("pnpm only", { triggers: false })).slug).toBe("pnpm-only-2");
  await mem.forget((await mem.list()).find(({ path }) => path === FILE).slug);
  expect((await run("npm i")).block).toBeUndefined();
});

test("a file that no longer parses is reported, and can still be forgotten", async () => {
  const { mem, storage } = inMemory({ "memories/core/bad.memory.md": "---\ntitle: A\n" });
  const diagnostics = [];
  expect([await mem.list({ onDiagnostic: (found) => diagnostics.push(found) }), diagnostics.length]).toEqual([[], 1]);
  await mem.forget("bad");
  expect(await storage.list("memories", { recursive: true })).toEqual([]);
});

test("recall embeds each memory of either format once", async () => {
  const embedded = [];
  const embed = (texts) => texts.map((text) => [embedded.push(text), 1]);
  const { mem } = inMemory({ ...PNPM, "memories/core/a.memory.md": memoryFile("Round prices once") }, { embed });
  for (const query of ["one", "two"]) await mem.recall(query);
  expect(embedded).toHaveLength(4);
});
