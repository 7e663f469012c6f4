import { createInMemoryStorage, type Mem } from "@mem/sdk";
import { expect, test } from "vitest";
import { inMemory } from "./support.js";

const TITLE = "Use `python3`, not `python`";
const shell = (id: string, command: string, output: string, error = false) => ({
  id,
  name: "bash",
  input: { command },
  output,
  error,
});
const FAILED = shell("t1", "python seed.py", "bash: python: command not found", true);
const WORKED = shell("t2", "python3 seed.py", "seeded");
const FORCED = [
  shell("t1", "git push", "error: failed to push some refs", true),
  shell("t2", "git push --force", "ok"),
];

async function converse(mem: Mem, id: string, calls = [FAILED, WORKED], text = "Seed the shop") {
  const session = mem.session({ id });
  await session.start();
  await session.prompt({ id: "p1", text });
  for (const call of calls) expect((await session.afterTool(call)).faults).toEqual([]);
  const { learned, faults } = await session.endTurn();
  expect(faults).toEqual([]);
  return learned;
}

const briefing = async (mem: Mem) => (await mem.session().start()).context;
const pathsIn = async (storage) => (await storage.list("", { recursive: true })).map(({ path }) => path);

test("a mended failure is in the next briefing, its error brings the fix, and the project is untouched", async () => {
  const { mem, storage } = inMemory();
  expect(await converse(mem, "one")).toMatchObject([{ title: TITLE, status: "active" }]);
  expect(await briefing(mem)).toContain(TITLE);
  expect((await mem.session().afterTool(FAILED)).context).toContain(TITLE);

  await converse(mem, "two");
  const evidence = ["one", "two"].map((conversation) => ({ conversation, id: "t1" }));
  const [lesson] = await mem.list();
  expect(lesson).toMatchObject({ title: TITLE, evidence, personal: { about: "machine" }, blocks: false });
  expect((await mem.recall("python")).results).toMatchObject([{ slug: lesson.slug }]);
  expect((await mem.session().endTurn({ replies: [`[memory:${TITLE}]`] })).cited).toHaveLength(1);
  expect(await mem.refs.record(lesson.slug, { conversation: "two" })).toEqual({ status: "disabled" });
  expect(await pathsIn(storage)).toEqual([]);
});

test("the team's memories come first in the briefing", async () => {
  const { mem } = inMemory();
  await converse(mem, "one");
  await mem.remember({ type: "idea", title: "Keep prices in cents" }, { when: { always: true } });
  expect(await briefing(mem)).toMatch(/cents[\s\S]*python3/);
});

test("a lesson retires when its call works again", async () => {
  const { mem } = inMemory();
  await converse(mem, "one");
  expect(await converse(mem, "two", [shell("t1", "python a.py", "fine")])).toMatchObject([{ status: "retired" }]);
  expect([await briefing(mem), await mem.list()]).toEqual(["", []]);
  expect(await converse(mem, "three")).toMatchObject([{ status: "active" }]);
});

test("a risky fix and a correction wait in the inbox until they are kept", async () => {
  const { mem } = inMemory();
  await converse(mem, "one", FORCED, "Never edit the generated client");
  expect([await briefing(mem), await mem.list()]).toEqual(["", []]);
  expect(await mem.inbox()).toMatchObject([
    { personal: { reason: "Its fix forces." } },
    { title: "Never edit the generated client", evidence: [{ conversation: "one", id: "p1" }] },
  ]);
  await mem.keep("Never edit the generated client");
  await converse(mem, "two", FORCED, "Never edit the generated client");
  expect(await briefing(mem)).toMatch(/^[^\n]*\n- Never edit the generated client$/);
  expect(await mem.inbox()).toHaveLength(1);
  await expect(mem.keep("nothing")).rejects.toMatchObject({ code: "memory_not_found" });
});

test("what the user asks to have remembered is saved at once", async () => {
  const { mem } = inMemory();
  await converse(mem, "one", [], "Remember that prices are kept in cents");
  expect(await briefing(mem)).toContain("Prices are kept in cents");
});

test("what was dropped or shared does not come back", async () => {
  const { mem, storage, read } = inMemory();
  await converse(mem, "one", [FAILED, WORKED, ...FORCED.map((call) => ({ ...call, id: `${call.id}b` }))]);
  await mem.forget((await mem.inbox())[0].slug);
  const { path } = await mem.share(TITLE);
  expect(await pathsIn(storage)).toContain(path);
  expect(await read(path)).not.toMatch(/evidence|conversation|learned:/);

  expect([await converse(mem, "two"), await converse(mem, "three", FORCED), await mem.inbox()]).toEqual([[], [], []]);
  expect((await mem.list()).map(({ title, personal }) => [title, personal])).toEqual([[TITLE, undefined]]);
  expect(await briefing(mem)).toContain(TITLE);
});

test("an edit survives new evidence", async () => {
  const { mem } = inMemory();
  await converse(mem, "one");
  await mem.update(TITLE, { title: "Only python3 is installed" });
  await converse(mem, "two");
  await converse(mem, "three");
  expect(await mem.list()).toMatchObject([{ title: "Only python3 is installed", evidence: { length: 3 } }]);
});

test("conversations that run at once make one lesson and lose no evidence", async () => {
  const { mem } = inMemory();
  await Promise.all(["a", "b", "c", "d", "e"].map((id) => converse(mem, id)));
  expect(await mem.list()).toMatchObject([{ evidence: { length: 5 } }]);
});

test('learn: "propose" saves nothing by itself', async () => {
  const { mem } = inMemory({}, { learn: "propose" });
  expect(await converse(mem, "one")).toMatchObject([{ status: "proposed" }]);
  expect([await mem.list(), await mem.inbox()]).toMatchObject([[], [{ title: TITLE }]]);
});

test.each([
  [{}, { learn: "off" }],
  [{}, { env: { MEM_OFF: "1" } }],
  [{ ".crux/crux-memories.json": '{"hooks":{"learn":"off"}}' }, {}],
])("off keeps nothing: %j %j", async (files, options) => {
  const state = createInMemoryStorage();
  const { mem } = inMemory(files, { ...options, state });
  expect(await converse(mem, "one", [FAILED, WORKED], "Remember that prices are in cents")).toEqual([]);
  expect(await pathsIn(state)).toEqual([]);
});

test("a wrong mode is refused, and damaged state costs no conversation", async () => {
  expect(() => inMemory({}, { learn: true })).toThrow('learn takes "auto", "propose" or "off"');
  const state = createInMemoryStorage();
  const { mem } = inMemory({}, { state });
  await converse(mem, "one");
  const journal = (await pathsIn(state)).find((path) => path.endsWith("journal.json"));
  await state.update(journal, () => new TextEncoder().encode('{"version":1,"history":{"episodes":[7]},"filed":3}'));
  await converse(mem, "two");
  expect(await mem.list()).toMatchObject([{ title: TITLE }]);
});
