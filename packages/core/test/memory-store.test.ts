import { createHash } from "node:crypto";
import { createConfig, createInMemoryStorage, createMemoryStore } from "@mem/core";
import { expect, test } from "vitest";
import { parse } from "yaml";

const INDEX = ".crux/memory-index.yml";
const file = (title, more = "") => `---\ntitle: "${title}"\n${more}---\n\nBody.\n`;

function open(files = {}, overrides = {}) {
  const storage = createInMemoryStorage({ files });
  const store = createMemoryStore({
    storage,
    config: createConfig(overrides),
    now: () => new Date("2026-05-04T12:00:00Z"),
  });
  const read = async (path) => Buffer.from(await storage.read(path)).toString();
  const paths = async () => (await storage.list("", { recursive: true })).map(({ path }) => path);
  return { storage, store, read, paths };
}

test("creates a file in the original layout", async () => {
  const { store, read } = open();
  const { path } = await store.create({
    type: "redflag",
    title: "Fix: retry on 429",
    description: "Wait.",
    tags: ["HTTP", "no"],
    body: "More.",
  });
  expect(path).toBe("memories/redflag/fix-retry-on-429.memory.md");
  expect(await read(path)).toBe(`---
id: "${createHash("sha256").update("Fix: retry on 429").digest("hex").slice(0, 7)}"
title: "Fix: retry on 429"
description: "Wait."
type: "redflag"
strength: 1
created: 2026-05-04
modified: 2026-05-04
source: "adhoc"
tags: [http, "no"]
---

More.
`);
});

test("slugs and ids are unique across types and scopes, also when creations race", async () => {
  const { store } = open();
  await store.create({ type: "idea", title: "Same", scope: "agents/reviewer" });
  await Promise.all(["a", "b", "c"].map((body) => store.create({ type: "core", title: "Same", body })));
  const { memories } = await store.list();
  expect(memories.map(({ slug }) => slug).sort()).toEqual(["same", "same-2", "same-3", "same-4"]);
  expect(new Set(memories.map(({ id }) => id)).size).toBe(4);
  expect(memories[0]).toMatchObject({ scope: "agents/reviewer", path: "memories/agents/reviewer/idea/same.memory.md" });
});

test("any title gives a usable file name", async () => {
  const { store } = open();
  const slugOf = async (title) => (await store.create({ type: "idea", title })).slug;
  expect(await slugOf("../../Café's menu")).toBe("cafes-menu");
  expect(await slugOf("배포 전 확인")).toBe("배포-전-확인");
  expect(await slugOf("🎉")).toMatch(/^[\da-f]{7}$/);
  expect(Buffer.byteLength(await slugOf("迁".repeat(200)))).toBeLessThanOrEqual(80);
});

test.each([{ type: "bug" }, { title: " " }, { scope: "agents/../x" }, { slug: "a/b" }, { fields: { Title: "x" } }])(
  "refuses %j",
  async (wrong) => {
    const { store, paths } = open();
    await expect(store.create({ type: "core", title: "T", ...wrong })).rejects.toMatchObject({
      code: "invalid_memory",
    });
    expect(await paths()).toEqual([]);
  },
);

test("ten good files load beside a bad one, which is left as it is", async () => {
  const good = Object.fromEntries(
    Array.from({ length: 10 }, (_, i) => [`memories/idea/m${i}.memory.md`, file(`M${i}`)]),
  );
  const { store, read } = open({ ...good, "memories/idea/bad.memory.md": "---\ntitle: x\n" });
  await store.rebuildIndex();
  const { memories, diagnostics } = await store.list();
  expect(memories).toHaveLength(10);
  expect(diagnostics).toMatchObject([{ file: "memories/idea/bad.memory.md", line: 1 }]);
  await expect(store.update("bad", { strength: 2 })).rejects.toThrow(/never closed/);
  expect(await read("memories/idea/bad.memory.md")).toBe("---\ntitle: x\n");
});

test("text in an unknown encoding is reported rather than misread", async () => {
  const { store } = open({ "memories/idea/a.memory.md": Buffer.from(file("Café"), "latin1") });
  expect(await store.list()).toMatchObject({ memories: [], diagnostics: [{ code: "invalid_encoding", line: 2 }] });
});

test.each(["utf8", "utf16le"])(
  "an edit in %s keeps comments, unknown keys, the BOM and line ends",
  async (encoding) => {
    const text = (strength, end) =>
      Buffer.from(
        `\uFEFF---\n# mine\ntitle: >\n  Folded\nStrength: ${strength} # why\nowner: {a: 1}\n${end}---\nBody.\n`.replaceAll(
          "\n",
          "\r\n",
        ),
        encoding,
      );
    const { store, storage } = open({ "memories/idea/a.memory.md": text(1, "") });
    await store.update("a", { strength: 3 });
    expect(Buffer.from(await storage.read("memories/idea/a.memory.md"))).toEqual(text(3, "modified: 2026-05-04\n"));
  },
);

test("the plain form wins over the compressed one, and a new type moves both", async () => {
  const { store, paths } = open({
    "memories/idea/a.memory.md": file("Plain"),
    "memories/idea/a.memory.crux.md": file("Packed"),
  });
  expect(await store.list()).toMatchObject({
    memories: [{ title: "Plain" }],
    diagnostics: [{ code: "duplicate_slug" }],
  });
  await store.update("a", { type: "learning" });
  expect(await paths()).toEqual([INDEX, "memories/learning/a.memory.crux.md", "memories/learning/a.memory.md"]);
});

test("a compressed memory is created, found by id and edited in place", async () => {
  const { store } = open();
  const { id } = await store.create({ type: "core", title: "Packed", body: "⟦CRUX:memory\nR.x\n⟧", compressed: true });
  expect(await store.update(id, { tags: ["x"] })).toMatchObject({
    id,
    path: "memories/core/packed.memory.crux.md",
    body: "⟦CRUX:memory\nR.x\n⟧",
  });
});

test("forgetting takes both forms and the tracker, and names near slugs for a typo", async () => {
  const { store, paths, read } = open({
    "memories/idea/use-pnpm.memory.md": file("A"),
    "memories/idea/use-pnpm.memory.crux.md": file("A"),
    ".crux/reference-tracking/use-pnpm.refs.yml": "references: 2\n",
  });
  await expect(store.forget("use-pnmp")).rejects.toThrow("Did you mean use-pnpm?");
  await store.forget("use-pnpm");
  expect(await paths()).toEqual([INDEX]);
  expect(parse(await read(INDEX))).toEqual({ memories: [] });
});

test("a plan writes nothing, and is refused whole once one of its files was edited", async () => {
  const { store, paths } = open({ "memories/idea/a.memory.md": file("A") });
  const plan = await store.plan([
    { action: "create", input: { type: "core", title: "New" } },
    { action: "update", slug: "a", patch: { title: "Ours" } },
  ]);
  await store.update("a", { title: "Theirs" });
  await expect(store.apply(plan)).rejects.toMatchObject({ code: "stale_plan" });
  expect(await paths()).toEqual([INDEX, "memories/idea/a.memory.md"]);
  expect((await store.get("a")).title).toBe("Theirs");
});

test("a plan that stopped after any step can be applied again", async () => {
  for (let done = 0; done <= 3; done++) {
    const { store, read } = open({ "memories/idea/a.memory.md": file("Old") });
    const plan = await store.plan([
      { action: "update", slug: "a", patch: { title: "New", type: "core" }, keepOriginal: true },
    ]);
    await store.apply({ changes: plan.changes.slice(0, done) });
    await store.apply(JSON.parse(JSON.stringify(plan)));
    expect((await store.list()).memories).toMatchObject([{ title: "New", path: "memories/core/a.memory.md" }]);
    expect(await read(".ai-ignored/memories/sources/20260504/a.memory.md")).toBe(file("Old"));
  }
});

test("the index orders by type, strength and references, and quotes ids", async () => {
  const { store, read, storage } = open({
    "memories/idea/a.memory.md": file("A", "strength: 9\n"),
    "memories/core/b.memory.md": file("B", "id: 06531e8\n"),
    "memories/core/c.memory.md": file("C"),
    "memories/core/d.memory.md": file("D", "strength: 2\n"),
    ".crux/reference-tracking/c.refs.yml":
      "slug: c\nreferences: 4\nlast_referenced: 2026-05-01\nstrength: 1\nrecent_references: []\n",
  });
  await store.rebuildIndex();
  const { memories } = parse(await read(INDEX));
  expect(memories.map(({ slug }) => slug)).toEqual(["d", "c", "b", "a"]);
  expect(memories[2]).toEqual({
    id: "06531e8",
    slug: "b",
    title: "B",
    description: "",
    type: "core",
    strength: 1,
    references: 0,
    tags: [],
    file: "memories/core/b.memory.md",
  });
  const before = await read(INDEX);
  await createMemoryStore({ storage }).rebuildIndex();
  expect(await read(INDEX)).toBe(before);
});

test("a config cannot point the index at another file, and can make a scope read-only", async () => {
  const { store, read } = open(
    { "README.md": "Mine" },
    { cruxMemories: { storage: { indexFile: "README.md" }, scopes: { agents: { readonly: true } } } },
  );
  await expect(store.rebuildIndex()).rejects.toThrow(/not a memory index/);
  expect(await read("README.md")).toBe("Mine");
  await expect(store.create({ type: "core", title: "T", scope: "agents/a" })).rejects.toMatchObject({
    code: "scope_readonly",
  });
});

test("new prose is masked, and what an edit leaves alone is not", async () => {
  const line = "export DEPLOY_TOKEN=f3a9c1d2e4b5";
  const { store, storage, read } = open({ "memories/idea/old.memory.md": file(line) });
  expect((await store.update("old", { body: line })).title).toBe(line);
  await store.forget("old");
  await store.create({ type: "core", title: line, description: line, body: line, tags: [line] });
  for (const { path } of await storage.list("", { recursive: true }))
    expect(path + (await read(path))).not.toContain("f3a9c1");
});
