import { readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { createInMemoryStorage } from "@mem/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LOG, machine, memory, note, run, TOKEN } from "./support.js";

const TITLES = "SELECT title FROM learnings ORDER BY title";

test("takes in notes, memories and runs, reads nothing twice, and follows edits and deletions", async () => {
  const { store, project, root, write, rows, sync } = machine({
    "notes/shop/a.md": note("No mocks", "Use a real database"),
    "notes/shop/b.md": note("Freeze", "No merges on Friday", "project"),
    "shop/memories/redflag/c.memory.md": memory("Cache keys"),
    [`shop/${LOG}`]: run(1, "deploy", "success") + run(2, "deploy", "failure"),
    "notes/blog/a.md": "Plain text, without front matter.",
  });
  expect(await sync("shop", "blog")).toEqual({
    projects: 2,
    learnings: 4,
    runs: 2,
    sources: { added: 5, updated: 0, removed: 0, unchanged: 0 },
    diagnostics: [],
  });
  expect(await rows("SELECT project, origin, type, tags FROM learnings ORDER BY type")).toEqual([
    ["shop", "auto-memory", "feedback", []],
    ["blog", "auto-memory", "note", []],
    ["shop", "auto-memory", "project", []],
    ["shop", "memory", "redflag", ["one", "two"]],
  ]);

  write({
    "notes/shop/a.md": note("Real databases", "Use a real database"),
    [`shop/${LOG}`]: run(2, "deploy", "failure") + run(3, "deploy", "success", { corrects: "exp_2" }),
  });
  rmSync(join(root, "notes/shop/b.md"));
  const [shop, progress, read] = [project("shop"), [], []];
  for (const folder of [...shop.checkouts, ...shop.autoMemory]) {
    const { storage } = folder;
    folder.storage = { ...storage, read: (path) => read.push(path) && storage.read(path) };
  }
  const second = await store.sync({ projects: [shop, project("blog")], onProgress: (step) => progress.push(step) });
  expect(second.sources).toEqual({ added: 0, updated: 2, removed: 1, unchanged: 2 });
  expect(read).toEqual([".crux/crux-memories.json", "a.md", LOG]);
  expect(progress).toEqual([
    { project: "blog", done: 0, total: 2 },
    { project: "shop", done: 1, total: 2 },
  ]);
  expect(await rows(TITLES)).toEqual([["Cache keys"], ["Real databases"], ["a"]]);
  expect(await rows("SELECT id, status FROM experience")).toEqual([["exp_2", "success"]]);

  expect(await sync("blog")).toMatchObject({ learnings: 1, runs: 0, sources: { removed: 3, unchanged: 1 } });
  expect(await rows("SELECT project FROM project_knowledge")).toEqual([["blog"]]);
});

test("worktrees are one project, and a namesake elsewhere is another", async () => {
  const twice = run(1, "test", "success").repeat(2);
  const { store, project, rows, root } = machine({
    "work/shop/memories/learning/a.memory.md": memory("Edited", "2026-05-01"),
    [`work/shop/${LOG}`]: twice + run(2, "test", "failure"),
    "work/shop-fix/memories/learning/a.memory.md": memory("Old branch", "2026-03-01"),
    "work/shop-fix/memories/learning/b.memory.md": memory("Only here"),
    [`work/shop-fix/${LOG}`]: twice + run(2, "test", "unknown") + run(3, "test", "partial"),
    "other/shop/memories/learning/a.memory.md": memory("Unrelated"),
  });
  utimesSync(join(root, "work/shop", LOG), 1, 1);
  const shop = project("work/shop", "work/shop-fix");
  await store.sync({ projects: [shop] });
  expect(await rows("SELECT project FROM project_knowledge")).toEqual([["shop"]]);
  await store.sync({ projects: [shop, project("other/shop"), project("work/shop")] });
  expect(await rows("SELECT project, title FROM learnings ORDER BY title")).toEqual([
    ["work/shop", "Edited"],
    ["work/shop", "Only here"],
    ["other/shop", "Unrelated"],
  ]);
  expect((await rows("SELECT status FROM experience ORDER BY ts")).join()).toBe("success,success,failure,partial");
});

test("secrets reach neither the database nor the digest", async () => {
  const { store, project, path, rows } = machine({
    "notes/shop/a.md": note(TOKEN, `Log in with ${TOKEN}`, "feedback", "postgres://app:hunter2pass@db/shop"),
    "notes/shop/cut.md": `${"x ".repeat(90)}${TOKEN}`,
    "shop/memories/core/b.memory.md": memory(TOKEN).replace("one", TOKEN),
    [`shop/${LOG}`]: run(1, "deploy", "failure", {
      outcome: { status: "failure", user_feedback: TOKEN },
      task_signature: { domain: TOKEN, keywords: [TOKEN] },
      context: { password: "hunter2pass", log: `a\n${TOKEN}`, task_count: 3 },
    }),
  });
  const state = createInMemoryStorage();
  await store.sync({ projects: [project("shop")], state });
  const stored = JSON.stringify([await rows("FROM learnings"), await rows("FROM experience")]);
  for (const text of [stored, Buffer.from(await state.read("global-digest.json")).toString()]) {
    expect(text).toContain("[REDACTED]");
    expect(text).not.toMatch(/ghp_a1|hunter2/);
  }
  expect(readFileSync(path, "latin1")).not.toMatch(/ghp_a1|hunter2/);
  expect(await rows("SELECT context->>'task_count' FROM experience")).toEqual([["3"]]);
  if (process.platform !== "win32") expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("a bad file costs one diagnostic, at every sync until it is mended", async () => {
  const { sync, write, root } = machine({
    "notes/shop/bad.md": "---\nname: [open\n---\nText",
    "notes/shop/utf16.md": Buffer.from(`\ufeff${note("한글", "설명")}`.replaceAll("\n", "\r\n"), "utf16le"),
    [`shop/${LOG}`]: `{broken\n${run(1, "deploy", "success")}`,
  });
  const first = await sync("shop");
  expect(first).toMatchObject({ learnings: 1, runs: 1 });
  expect(first.diagnostics.map(({ file }) => file)).toEqual([join(root, "shop", LOG), join(root, "notes/shop/bad.md")]);
  expect((await sync("shop")).diagnostics).toEqual(first.diagnostics);
  write({ "notes/shop/bad.md": "Mended", [`shop/${LOG}`]: "" });
  expect(await sync("shop")).toMatchObject({ learnings: 2, runs: 0, diagnostics: [] });
});

test("the config says where memories are; a broken one keeps them, and turning them off removes them", async () => {
  const config = (on) => ({
    "shop/.crux/crux-memories.json": JSON.stringify({
      flags: { enableMemories: on },
      cruxMemories: { storage: { memoriesDir: "kb" } },
    }),
  });
  const { sync, write } = machine({ ...config(true), "shop/kb/core/a.memory.md": memory("Kept") });
  expect((await sync("shop")).learnings).toBe(1);
  write({ "shop/.crux/crux-memories.json": "{" });
  expect(await sync("shop")).toMatchObject({ learnings: 1, diagnostics: [{ code: "invalid_config" }] });
  write(config(false));
  expect(await sync("shop")).toMatchObject({ learnings: 0, diagnostics: [] });
});

test("a read that failed is tried again, though the file has not changed", async () => {
  const { store, project, sync } = machine({ "notes/shop/a.md": "Text" });
  const shop = project("shop");
  shop.autoMemory[0].storage = { ...shop.autoMemory[0].storage, read: () => Promise.reject(new Error("offline")) };
  expect(await store.sync({ projects: [shop] })).toMatchObject({ learnings: 0, diagnostics: [{ message: "offline" }] });
  expect(await sync("shop")).toMatchObject({ learnings: 1, diagnostics: [] });
});

test("MEMORY.md gives its own sections, and not its pointers", async () => {
  const { sync, rows } = machine({
    "notes/shop/MEMORY.md":
      "# Index\n- [A](a.md) — hook\n- [[b]]\n* c.md: hook\n\n## Builds\n- README.md is generated\n```sh\n# comment\n```\n",
  });
  await sync("shop");
  expect(await rows("SELECT title, description, content FROM learnings")).toEqual([
    ["Builds", "README.md is generated", "- README.md is generated\n```sh\n# comment\n```"],
  ]);
});

test("any text in a MEMORY.md or a project's name is stored as text", async () => {
  const { store, rows } = machine();
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("\n# ", "\n- [", "](a.md)", "\n```", "'", "\0"),
  );
  const texts = fc.sample(fc.array(piece), { seed: 9, numRuns: 100 }).map((parts) => `# Kept\nyes\n${parts.join("")}`);
  const storage = createInMemoryStorage();
  for (const [i, text] of texts.entries()) await storage.update(`${i}/MEMORY.md`, () => Buffer.from(text));
  const name = "it's; DROP TABLE learnings --";
  const { diagnostics } = await store.sync({ projects: [{ mainRoot: name, autoMemory: [{ path: "n", storage }] }] });
  expect(await rows("SELECT project, count(*) FROM learnings WHERE title = 'Kept' GROUP BY ALL")).toEqual([
    [name, 100 - diagnostics.length],
  ]);
  expect(diagnostics.length).toBeLessThan(50);
});

test("any keywords read back equal", async () => {
  const piece = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom(..."\\\"'[]{},\n\0 ", "NULL"));
  const keyword = fc.array(piece, { maxLength: 4 }).map((parts) => parts.join("").trim() || "NULL");
  const lists = fc.sample(fc.array(keyword), { seed: 9, numRuns: 300 });
  const lines = lists.map((keywords, i) => run(i, "test", "success", { task_signature: { keywords } }));
  const { sync, rows } = machine({ [`shop/${LOG}`]: lines.join("") });
  await sync("shop");
  expect(await rows("SELECT keywords FROM experience ORDER BY ts")).toEqual(lists.map((list) => [list]));
});

test("the digest is bounded, gives each project its turn, and holds only lessons", async () => {
  const { store, project, root } = machine({
    "notes/shop/a.md": note("No mocks", "Use a real database"),
    "notes/shop/b.md": note("Role", "Works in payments", "user"),
    "shop/memories/archived/c.memory.md": memory("Old"),
    "shop/memories/agents/reviewer/core/d.memory.md": memory("For one agent"),
    "notes/big/MEMORY.md": Array.from({ length: 2500 }, (_, i) => `# ${i}\n${"긴 ".repeat(100)}\n`).join(""),
  });
  const state = createInMemoryStorage();
  await store.sync({ projects: [project("big"), project("shop")], state });
  const bytes = await state.read("global-digest.json");
  const { version, lessons } = JSON.parse(Buffer.from(bytes).toString());
  expect(bytes.length).toBeLessThanOrEqual(512 * 1024);
  expect([version, lessons.length > 500]).toEqual([1, true]);
  expect(lessons.filter((lesson) => lesson.project === "shop")).toEqual([
    {
      project: "shop",
      main_root: join(root, "shop"),
      title: "No mocks",
      description: "Use a real database",
      type: "feedback",
    },
  ]);
});
