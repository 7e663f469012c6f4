import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { createInMemoryStorage, createMemoryStore, MemError } from "@mem/core";
import { createReferenceTracker } from "@mem/refs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { daysAgo, HEADER, memoryFile, openProject, TODAY, trackerAt, trackerFile, trackerText } from "./project.js";

const PATH = trackerAt("pnpm");

test("the first reference creates the tracker in the exact layout", async () => {
  const { refs, read } = openProject(memoryFile("pnpm", { strength: 3 }), { unitOfWork: "ticket" });
  expect(await refs.get("pnpm")).toBeUndefined();
  const result = await refs.record("pnpm", { work: "007", context: 'Said:\n"use it"' });
  expect(result).toMatchObject({ status: "recorded", indicator: "[memory:pnpm]", ruleSuggested: false });
  expect(await read(PATH)).toBe(`${HEADER}
slug: pnpm
references: 1
last_referenced: ${TODAY}
strength: 3
recent_references:
  - ticket: "007"
    count: 1
    last: ${TODAY}
    context: "Said: \\"use it\\""
`);
});

test("sources are sorted by count and keep their first context", async () => {
  const { refs } = openProject(memoryFile("pnpm"));
  await refs.record("pnpm", { work: "a" });
  for (const context of [undefined, "one", "two"]) await refs.record("pnpm", { conversation: "a", context });
  expect((await refs.get("pnpm"))?.recentReferences).toEqual([
    { kind: "conversation_id", id: "a", count: 3, last: TODAY, context: "one" },
    { kind: "spec", id: "a", count: 1, last: TODAY },
  ]);
});

test("the cap evicts the lowest count, then the oldest, and the total keeps them", async () => {
  const { refs, clock } = openProject(memoryFile("pnpm"), { referenceTracking: { maxReferencesStored: 3 } });
  for (const [conversation, age] of Object.entries({ busy: 9, "busy ": 9, newer: 2, older: 5, latest: 0 })) {
    clock.day = daysAgo(age);
    await refs.record("pnpm", { conversation });
  }
  const tracker = await refs.get("pnpm");
  expect(tracker?.references).toBe(5);
  expect(tracker?.recentReferences.map(({ id }) => id)).toEqual(["busy", "newer", "latest"]);
});

test("comments, unknown keys and the way that lines were typed survive", async () => {
  const text = (total: number, count: number, day: string, strength: number) => `${HEADER}
References: ${total} # all time
Last_Referenced: ${day}
strength: ${strength}
recent_references: # top
# from the migration
- Conversation_ID: 0012
  Count: ${count}
  last: ${day}
  model: x
- spec: 'b'
  count: 1
  last: 2 Jan 2026
owner: platform
`;
  const { refs, read } = openProject({ ...memoryFile("pnpm", { strength: 4 }), [PATH]: text(3, 2, "2026/01/05", 1) });
  await refs.record("pnpm", { conversation: "0012" });
  expect(await read(PATH)).toBe(text(4, 3, TODAY, 4));
});

test.each(
  Object.entries({
    "a BOM and CRLF": (text: string) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
    "UTF-16": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    tabs: (text: string) => Buffer.from(text.replace(/^ {2}/gm, "\t")),
  }),
)("a tracker with %s keeps them", async (_, save) => {
  const { refs, root } = openProject({ ...memoryFile("pnpm"), [PATH]: save(trackerText("pnpm", { idle: 3 })) });
  await refs.record("pnpm", { conversation: "first" });
  expect(readFileSync(join(root, PATH))).toEqual(save(trackerText("pnpm", { references: 2 })));
});

test("a list on one line is rewritten without losing a key", async () => {
  const list = 'references: 1\nrecent_references: [{spec: "a", count: 1, last: 2026-01-01, model: x}]';
  const { refs, read } = openProject({ ...memoryFile("pnpm"), [PATH]: list });
  await refs.record("pnpm", { work: "a" });
  expect(await read(PATH)).toContain(`  - spec: "a"\n    count: 2\n    last: ${TODAY}\n    model: "x"\n`);
});

test.each([
  ["conflict markers", "<<<<<<< HEAD\nreferences: 2\n=======\nreferences: 3\n>>>>>>> b\n", /conflict markers/],
  ["no content", "", /no "references" count/],
  ["a word for a count", "references: many\n", /whole number/],
  ["a torn entry", trackerText("pnpm").slice(0, -12), /entry 1/],
  ["an ambiguous date", "references: 1\nlast_referenced: 01/02/2026\n", /YYYY-MM-DD/],
])("a tracker with %s is reported and left alone", async (_, text, cause) => {
  const { refs, read } = openProject({ ...memoryFile("pnpm"), [PATH]: text });
  await expect(refs.record("pnpm", { work: "a" })).rejects.toThrow(cause);
  expect(await read(PATH)).toBe(text);
  expect(await refs.list()).toMatchObject({ trackers: [], diagnostics: [{ file: PATH }] });
});

test("bad requests name the way out and write nothing", async () => {
  const { refs, storage } = openProject(memoryFile("use-pnpm-here"));
  await expect(refs.record("use-pnmp-here", { work: "a" })).rejects.toThrow("Did you mean use-pnpm-here?");
  await expect(refs.record("../x", { work: "a" })).rejects.toMatchObject({ code: "memory_not_found" });
  for (const source of [{}, { work: " " }, { conversation: "x".repeat(257) }])
    await expect(refs.record("use-pnpm-here", source)).rejects.toMatchObject({ code: "invalid_argument" });
  expect(await storage.list(".crux", { recursive: true })).toEqual([]);
});

test("the switches are honoured", async () => {
  const off = openProject(memoryFile("pnpm"), { referenceTracking: { enabled: false } });
  expect(await off.refs.record("pnpm", { work: "a" })).toEqual({ status: "disabled" });
  expect(await off.storage.read(PATH)).toBeUndefined();
  const quiet = openProject(memoryFile("pnpm"), { referenceTracking: { indicateInOutput: false } });
  expect(await quiet.refs.record("pnpm", { work: "a" })).toMatchObject({
    indicator: undefined,
    tracker: { references: 1 },
  });
});

test("a rule is suggested once the count exceeds the threshold", async () => {
  const { refs } = openProject({ ...memoryFile("pnpm"), ...trackerFile("pnpm", { references: 29 }) });
  expect(await refs.record("pnpm", { work: "a" })).toMatchObject({ ruleSuggested: false });
  expect(await refs.record("pnpm", { work: "a" })).toMatchObject({ ruleSuggested: true });
});

test("a memory is found by id or object, in an agent's scope, and after it moves", async () => {
  const { refs, store } = openProject({});
  const memory = await store.create({ type: "idea", title: "배포 전 확인", scope: "agents/qa", compressed: true });
  for (const target of [memory, memory.slug, memory.id as string]) await refs.record(target, { work: "a" });
  await store.update(memory.slug, { type: "core", strength: 2 });
  expect(await refs.record(memory, { work: "a" })).toMatchObject({ tracker: { references: 4, strength: 2 } });
});

test("a secret in the context is masked", async () => {
  const { refs, read } = openProject(memoryFile("pnpm"));
  await refs.record("pnpm", { work: "a", context: "ran export DEPLOY_TOKEN=q8Zr41mXw09LkPv7TTe2" });
  expect(await read(PATH)).toContain("DEPLOY_TOKEN");
  expect(await read(PATH)).not.toContain("q8Zr41");
});

test("only confirmed orphans are deleted, and a broken memory keeps its tracker", async () => {
  const trackers = Object.assign({}, ...["gone", "lost", "broken", "qa"].map((slug) => trackerFile(slug)));
  const { refs } = openProject({
    ...trackers,
    ...memoryFile("qa", { folder: "memories/agents/qa" }),
    "memories/idea/broken.memory.crux.md": "---\ntitle: x",
  });
  expect((await refs.findOrphans()).orphans.map(({ slug }) => slug)).toEqual(["gone", "lost"]);
  await refs.deleteOrphans(["gone", "broken"]);
  expect((await refs.list()).trackers.map(({ slug }) => slug)).toEqual(["broken", "lost", "qa"]);
});

test("8 processes that record 50 references each reach 400", { timeout: 120_000 }, async () => {
  const { root, refs } = openProject(memoryFile("pnpm"));
  const script = `
    import { createFsStorage } from "@mem/fs-store";
    import { createReferenceTracker } from "@mem/refs";
    const refs = createReferenceTracker({ storage: createFsStorage({ root: process.argv[1] }) });
    for (let i = 0; i < 50; i++) await refs.record("pnpm", { conversation: process.argv[2] });`;
  const run = (id: string) =>
    promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, root, id], {
      cwd: import.meta.dirname,
      env: {},
    });
  await Promise.all([..."abcdefgh"].map(run));
  const tracker = await refs.get("pnpm");
  expect(tracker?.references).toBe(400);
  expect(tracker?.recentReferences.map(({ count }) => count)).toEqual(Array(8).fill(50));
});

async function inMemory() {
  const storage = createInMemoryStorage();
  await createMemoryStore({ storage }).create({ type: "idea", title: "pnpm" });
  return { storage, refs: createReferenceTracker({ storage }) };
}

test("what is recorded reads back equal, whatever the ids and contexts", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", maxLength: 12 }),
    fc.constantFrom("no", "1e3", "- a", "a: b #", "[[["),
  );
  const source = fc.record({ work: text.filter((id) => id.trim() !== ""), context: text });
  const property = fc.asyncProperty(fc.array(source, { minLength: 1, maxLength: 4 }), async (sources) => {
    const { refs } = await inMemory();
    for (const next of [...sources, ...sources.toReversed()])
      expect(await refs.record("pnpm", next)).toMatchObject({ tracker: await refs.get("pnpm") });
    expect((await refs.get("pnpm"))?.references).toBe(sources.length * 2);
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test("any damage is either counted on from or refused untouched", async () => {
  const clean = trackerText("pnpm", { references: 7 });
  const junk = fc.string({ unit: fc.constantFrom(...'-: \n\t#[]{}"&*|a1'), maxLength: 4 });
  const property = fc.asyncProperty(fc.nat(clean.length), fc.nat(20), junk, async (at, cut, inserted) => {
    const { storage, refs } = await inMemory();
    const bytes = new TextEncoder().encode(clean.slice(0, at) + inserted + clean.slice(at + cut));
    await storage.update(PATH, () => bytes);
    const [before] = (await refs.list()).trackers;
    const outcome = await refs.record("pnpm", { conversation: "first" }).catch((error) => error);
    if (MemError.is(outcome)) return void expect(await storage.read(PATH)).toEqual(bytes);
    expect(await refs.get("pnpm")).toEqual({ ...outcome.tracker, references: (before?.references ?? Number.NaN) + 1 });
  });
  await fc.assert(property, { seed: 5, numRuns: 400 });
});
