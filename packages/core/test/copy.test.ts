import { copyStorage, createInMemoryStorage } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { expect, test } from "vitest";
import { scratchProject } from "../../../scripts/test-support/scratch.js";

const STORE = {
  ".claude/memento/experience.jsonl": "{}\n",
  ".claude/skills/deploy/SKILL.md": "skill",
  ".crux/crux-memories.json": '{ "cruxMemories": { "storage": { "memoriesDir": "docs/memory" } } }',
  ".crux/memory-index.yml": "",
  ".crux/reference-tracking/a.refs.yml": "references: 1\r\n",
  ".workflow/synapsys/.synapsys.json": "{}",
  "docs/memory/idea/메모.memory.md": new Uint8Array([0xff, 0xfe, 0x61, 0]),
  "skills/auto-draft/notes-1/meta.json": "{}",
};
const PROJECT = { ".env": "KEY=1", ".claude/settings.local.json": "{}", "docs/a.md": "", "node_modules/a/a.js": "" };
const pathsIn = async (storage) => (await storage.list("", { recursive: true })).map(({ path }) => path);

test("from a project's root it takes the store, byte for byte, and leaves the code and secrets", async () => {
  const from = createFsStorage({ root: scratchProject({ ...STORE, ...PROJECT }).root });
  const to = createInMemoryStorage();
  expect(await copyStorage({ from, to })).toEqual({ copied: Object.keys(STORE), unchanged: [] });
  expect(await pathsIn(to)).toEqual(Object.keys(STORE));
  for (const path of Object.keys(STORE)) expect(await to.read(path)).toEqual(await from.read(path));
});

test("paths name files, folders or everything, and a dry run writes nothing", async () => {
  const [from, to] = [createInMemoryStorage({ files: PROJECT }), createInMemoryStorage()];
  const planned = async (paths) => (await copyStorage({ from, to, paths, dryRun: true })).copied;
  expect(await planned([".env", "docs/", "docs/a.md", "missing"])).toEqual([".env", "docs/a.md"]);
  expect(await planned([""])).toEqual(Object.keys(PROJECT).sort());
  expect(await pathsIn(to)).toEqual([]);
});

test("one differing file stops the copy before its first write", async () => {
  const to = createInMemoryStorage({ files: { "skills/auto-draft/notes-1/meta.json": "theirs" } });
  await expect(copyStorage({ from: createInMemoryStorage({ files: STORE }), to })).rejects.toMatchObject({
    code: "destination_exists",
    message: expect.stringMatching(/notes-1\/meta\.json\. Nothing was copied/),
  });
  expect(await pathsIn(to)).toHaveLength(1);
});

test("a file that appears during the copy is kept", async () => {
  const [from, to] = [createInMemoryStorage({ files: { a: "ours" } }), createInMemoryStorage()];
  const racing = { ...to, update: (path, change) => to.append(path, "theirs").then(() => to.update(path, change)) };
  await expect(copyStorage({ from, to: racing, paths: [""] })).rejects.toMatchObject({ code: "destination_exists" });
  expect(new TextDecoder().decode(await to.read("a"))).toBe("theirs\n");
});

test("a second run finishes a copy that broke off", async () => {
  const [from, to] = [createInMemoryStorage({ files: STORE }), createInMemoryStorage()];
  let writes = 0;
  const failing = {
    ...to,
    update: (...args) => (++writes > 3 ? Promise.reject(new Error("gone")) : to.update(...args)),
  };
  await expect(copyStorage({ from, to: failing })).rejects.toThrow("gone");
  const all = Object.keys(STORE);
  expect(await copyStorage({ from, to })).toEqual({ copied: all.slice(3), unchanged: all.slice(0, 3) });
});

test("bad options are named", async () => {
  const [from, to] = [createInMemoryStorage(), createInMemoryStorage()];
  await expect(copyStorage({ from })).rejects.toMatchObject({ code: "invalid_argument" });
  await expect(copyStorage({ from, to, paths: "memories" })).rejects.toMatchObject({ code: "invalid_argument" });
  await expect(copyStorage({ from, to, paths: ["../x"] })).rejects.toMatchObject({ code: "invalid_path" });
});
