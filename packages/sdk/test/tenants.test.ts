import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInMemoryStorage, createMem } from "@mem/sdk";
import { expect, test } from "vitest";
import { scratchProject } from "../../../scripts/test-support/scratch.js";
import { inMemory, memoryFile, triggerFile } from "./support.js";
import { AWKWARD_IDS } from "./tenant-ids.js";

const titlesIn = async (mem) => (await mem.list()).map(({ title }) => title).sort();
const blockOf = async (mem, input) => (await mem.session().beforeTool({ name: "bash", input })).block;
const pathsIn = async (storage) => (await storage.list("", { recursive: true })).map(({ path }) => path);

async function mendPython(mem) {
  const session = mem.session({ id: "same" });
  await session.afterTool({ name: "bash", input: "python a.py", output: "python: command not found", error: true });
  await session.afterTool({ name: "bash", input: "python3 a.py", output: "ok", error: false });
  await session.endTurn();
}

test("tenants see only their own memories, whatever their ids hold", async () => {
  const { mem } = inMemory();
  for (const [i, id] of AWKWARD_IDS.entries())
    await mem.tenant(id).remember(`Never run \`tool${i} wipe\``, { block: true });
  for (const [i, id] of AWKWARD_IDS.entries()) {
    expect(await titlesIn(mem.tenant(id))).toEqual([`Never run \`tool${i} wipe\``]);
    expect(await blockOf(mem.tenant(id), `tool${i} wipe`)).toContain(`tool${i} wipe`);
    expect(await blockOf(mem.tenant(id), `tool${i + 1} wipe`)).toBeUndefined();
  }
  expect(await titlesIn(mem)).toEqual([]);
  for (const id of ["", undefined, 7]) expect(() => mem.tenant(id)).toThrow(/must be text/);
});

test("personal lessons and conversations stay with their tenant, and the team's stay with the team", async () => {
  const { mem } = inMemory();
  await mendPython(mem.tenant("a"));
  await mendPython(mem);
  await mem.remember("Write in English", { when: { always: true } });
  const briefing = async (id) => (await mem.tenant(id).session({ id: "next" }).start()).context;
  expect(await briefing("a")).toMatch(/(?=.*python3)(?=.*English)/s);
  expect(await briefing("b")).toMatch(/^(?!.*python3).*English/s);
});

test("the team's rules hold for a tenant, who cannot change them", async () => {
  const old = memoryFile("Deploy on Tuesdays", "created: 2020-01-01\nmodified: 2020-01-01\nstrength: 40");
  const fields = 'events: PreToolUse\ntrigger_pretool: ["Bash:make clean"]\nenforce: block';
  const files = { ...triggerFile("no-clean", "Never clean", fields), "memories/idea/deploy.memory.md": old };
  const { mem, storage } = inMemory(files);
  await mem.remember("Always use pnpm", { when: { runs: ["npm install"] }, block: true });
  const before = await storage.list("", { recursive: true });
  const tenant = mem.tenant("a");

  for (const change of [
    () => tenant.forget("no-clean"),
    () => tenant.forget("always-use-pnpm"),
    () => tenant.update("always-use-pnpm", { block: false }),
    () => tenant.remember("Never use pnpm", { resolve: "replace" }),
  ])
    await expect(change()).rejects.toMatchObject({ code: "scope_readonly" });
  expect((await tenant.remember("Always use pnpm")).status).toBe("already_stored");
  await tenant.session().endTurn({ replies: ["[memory:Always use pnpm]"] });
  expect((await mem.sleep({ dryRun: true })).actions).not.toEqual([]);
  expect(await tenant.sleep({ yolo: true })).toMatchObject({ status: "applied", actions: [] });

  expect(await titlesIn(tenant)).toEqual(await titlesIn(mem));
  for (const command of ["make clean", "npm install"]) expect(await blockOf(tenant, command)).toBeDefined();
  expect((await tenant.refs.list()).trackers).toMatchObject([{ slug: "always-use-pnpm", references: 1 }]);
  expect((await storage.list("", { recursive: true })).filter(({ path }) => !path.startsWith(".mem-tenants/"))).toEqual(
    before,
  );
  expect(await titlesIn(mem.tenant("a", { shared: false }))).toEqual([]);
});

test("when the team later takes a tenant's slug, both memories work", async () => {
  const { mem } = inMemory();
  const tenant = mem.tenant("a");
  await tenant.remember({ slug: "rule", title: "Never run `make a`" }, { block: true });
  await mem.remember({ slug: "rule", title: "Never run `make b`" }, { block: true });
  for (const command of ["make a", "make b"]) expect(await blockOf(tenant, command)).toContain(command);
  await expect(tenant.forget("Never run `make b`")).rejects.toMatchObject({ code: "scope_readonly" });
  await tenant.forget("rule");
  expect(await titlesIn(tenant)).toEqual(["Never run `make b`"]);
});

test("a tenant cannot reach another's files by path", async () => {
  const { mem, storage } = inMemory();
  await mem.tenant("a").remember("Never run `make secret`");
  const path = (await pathsIn(storage)).find((each) => each.endsWith(".memory.md"));
  const found = await mem
    .tenant("b")
    .import({ paths: [path] })
    .catch((error) => error.message);
  expect(JSON.stringify(found)).not.toContain("make secret");
});

test("delete leaves nothing of the tenant or of its own tenants, and the others whole", async () => {
  const [storage, state] = [createInMemoryStorage(), createInMemoryStorage()];
  const mem = createMem({ storage, state });
  await mem.tenant("b").remember("Never run `make b`", { block: true });
  const before = [await pathsIn(storage), await pathsIn(state)];
  const tenant = mem.tenant("a");
  await tenant.remember("Never run `make a`", { block: true });
  await tenant.tenant("ann").remember("Ann likes tabs");
  expect(await titlesIn(tenant.tenant("ann"))).toEqual(["Ann likes tabs", "Never run `make a`"]);
  await mendPython(tenant);
  await tenant.delete();
  await tenant.delete();
  expect([await pathsIn(storage), await pathsIn(state)]).toEqual(before);
  expect([await titlesIn(tenant), await blockOf(tenant, "make a")]).toEqual([[], undefined]);
  expect(await blockOf(mem.tenant("b"), "make b")).toBeDefined();
});

test("on a disk, tenants stay out of the repository, outlast the process and read no transcripts", async () => {
  const project = scratchProject();
  const open = () => createMem({ dir: project.root, env: project.env });
  await open().remember("Never edit the migrations", { when: { edits: ["db/**"] }, block: true });
  project.commit();
  await open().tenant("a").remember("Never run `make zebra`", { block: true });
  await mendPython(open().tenant("a"));

  const tenant = open().tenant("a");
  expect(await blockOf(tenant, "make zebra")).toBeDefined();
  for (const path of ["db/1.sql", join(project.root, "db/1.sql")])
    expect((await tenant.session().beforeTool({ name: "write", input: { path, content: "" } })).block).toBeDefined();
  await expect(tenant.learn()).rejects.toMatchObject({ code: "invalid_argument" });
  expect(project.git("status", "--porcelain")).toBe("");

  const atHome = () =>
    readdirSync(project.home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
      .join();
  expect(atHome()).toMatch(/(?=.*zebra)(?=.*python3)/s);
  await tenant.delete();
  expect(atHome()).not.toMatch(/zebra|python/);
});
