import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createGlobalStore } from "@mem/global";
import { expect, test } from "vitest";
import { machine, otherProcess, otherTool } from "./support.js";

const snapshot = (folder) => readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), "base64")]);

test("reading before the first sync says what to do, and makes nothing", async () => {
  const { store, path } = machine();
  await expect(store.health()).rejects.toMatchObject({ code: "database_missing" });
  expect(existsSync(dirname(path))).toBe(false);
});

test.each(["closed", "crashed"])("a database of another tool that %s is left byte for byte", async (how) => {
  const { store, sync, path } = machine({ "db/query.py": "" });
  const tool = otherTool(path, "CREATE TABLE learnings AS SELECT 'theirs' AS name");
  await tool.spoke;
  if (how === "closed") tool.child.stdin.end();
  else tool.child.kill("SIGKILL");
  await tool.ended;
  const before = snapshot(dirname(path));
  expect(existsSync(`${path}.wal`)).toBe(how === "crashed");
  await expect(sync("shop")).rejects.toMatchObject({ code: "foreign_database" });
  await expect(store.search("theirs")).rejects.toMatchObject({ code: "foreign_database" });
  expect(snapshot(dirname(path))).toEqual(before);
});

test.each(["", "SQLite format 3\0 and more"])("a file that holds %j is left too", async (content) => {
  const { sync, path } = machine({ "db/experience.duckdb": content });
  await expect(sync("shop")).rejects.toMatchObject({ code: "foreign_database" });
  expect(readFileSync(path, "utf8")).toBe(content);
});

test("a damaged database and one from a newer release are explained", async () => {
  const { sync, path, write } = machine();
  await sync();
  const tool = otherTool(path, "UPDATE mem_schema SET version = 2");
  tool.child.stdin.end();
  await tool.ended;
  await expect(sync()).rejects.toMatchObject({ code: "database_too_new" });
  write({ "db/experience.duckdb": readFileSync(path).subarray(0, 5000) });
  await expect(sync()).rejects.toMatchObject({ code: "database_failed" });
});

test("a call waits its turn, or names the process that holds the lock", async () => {
  const { sync, store, path } = machine({ "notes/shop/a.md": "Text" });
  await sync("shop");
  // Neither these nor a failed query may keep the lock that the tool needs.
  await Promise.allSettled([store.health(), store.search("text"), store.sql("FROM learnings"), store.sql("FROM x")]);
  const tool = otherTool(path);
  await tool.spoke;
  await expect(createGlobalStore({ path, lockTimeoutMs: 50 }).health()).rejects.toMatchObject({
    code: "database_locked",
    message: expect.stringContaining(`process ${tool.child.pid}`),
  });
  const patient = createGlobalStore({ path, onWait: () => tool.child.stdin.end() });
  expect(await patient.search("text")).toHaveLength(1);
});

test("calls in one process take turns, across stores", async () => {
  const { project, path, rows } = machine({ "notes/shop/a.md": "Text" });
  const syncs = [1, 2, 3].map(() => createGlobalStore({ path }).sync({ projects: [project("shop")] }));
  expect((await Promise.all(syncs)).map(({ sources }) => sources.added).sort()).toEqual([0, 0, 1]);
  expect(await rows("SELECT count(*) FROM learnings")).toEqual([[1]]);
});

test("a sync that is killed midway leaves each project whole, and the next finishes the job", async () => {
  const { sync, write, rows, path, root } = machine({ "notes/a/n.md": "old", "notes/b/n.md": "old" });
  await sync("a", "b");
  write({ "notes/a/n.md": "newer", "notes/b/n.md": "newer" });
  const { ended } = otherProcess(
    `import { createGlobalStore } from "./dist/index.js";
    import { createFsStorage } from "../fs-store/dist/index.js";
    const projects = ["a", "b"].map((name) => {
      const [root, path] = ${JSON.stringify([root, join(root, "notes")])}.map((folder) => folder + "/" + name);
      const storage = createFsStorage({ root: path });
      const read = name === "a" ? storage.read : () => process.kill(process.pid, "SIGKILL");
      return { mainRoot: root, autoMemory: [{ path, storage: { ...storage, read } }] };
    });
    await createGlobalStore({ path: process.argv[1] }).sync({ projects });`,
    path,
  );
  expect((await ended)[1]).toBe("SIGKILL");
  expect(await rows("SELECT content FROM learnings ORDER BY project")).toEqual([["newer"], ["old"]]);
  expect((await sync("a", "b")).sources).toMatchObject({ updated: 1, unchanged: 1 });
});

test("a folder in place of the file is refused", async () => {
  await expect(createGlobalStore({ path: machine().root }).health()).rejects.toMatchObject({ code: "invalid_path" });
});
