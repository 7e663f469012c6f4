import { randomBytes, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { storageConformance } from "@mem/core/testing";
import { createPgStorage } from "@mem/pg-store";
import { describe, expect, test } from "vitest";
import { REPOSITORY, scratchProject } from "../../../scripts/test-support/scratch.js";
import { scenarios } from "../test/scenarios.js";
import { useServer } from "./server.js";

const server = useServer();
const fresh = (pool = server.pool()) => createPgStorage({ pool, namespace: randomUUID() });
const textOf = async (storage, path) => new TextDecoder().decode(await storage.read(path));

describe.each([
  ["default settings", {}],
  [
    "serializable transactions and one connection",
    { max: 1, options: "-c default_transaction_isolation=serializable" },
  ],
])("conformance with %s", (_, settings) => {
  const cases = storageConformance(() => {
    const namespace = randomUUID();
    return { open: () => createPgStorage({ pool: server.pool(settings), namespace }) };
  });
  for (const { name, run } of cases) test(name, run);
});

test.each(scenarios)("%s", (_, run) => run(fresh(), fresh()));

test("namespaces and schemas keep stores apart, whatever their names", async () => {
  const pool = server.pool();
  const places = [{}, { namespace: "it's %" }, { schema: 'a "b"; $1' }, { schema: "public" }];
  const storages = places.map((place) => createPgStorage({ pool, ...place }));
  for (const [i, storage] of storages.entries()) await storage.append("a/😀/log", `${i}`);
  for (const [i, storage] of storages.entries()) {
    await storage.move("a/😀", "b");
    expect(await textOf(storage, "b/log")).toBe(`${i}\n`);
  }
});

test("first users that race create the tables once", async () => {
  const storages = Array.from({ length: 8 }, () => createPgStorage({ pool: server.pool(), schema: "raced" }));
  await Promise.all(storages.map((storage) => storage.append("log", "x")));
  expect(await textOf(storages[0], "log")).toBe("x\n".repeat(8));
  expect((await server.pool().query("SELECT version FROM raced.mem_versions")).rows).toEqual([{ version: 1 }]);
});

test("tables from a later release are refused", async () => {
  const pool = server.pool();
  await createPgStorage({ pool, schema: "later" }).list("");
  await pool.query("INSERT INTO later.mem_versions VALUES (99)");
  await expect(createPgStorage({ pool, schema: "later" }).list("")).rejects.toMatchObject({ code: "schema_too_new" });
});

test("a role with only the documented grants works once the tables exist", async () => {
  const admin = server.pool();
  await admin.query("CREATE ROLE agent LOGIN");
  const storage = createPgStorage({ pool: server.pool({ connectionString: server.url("agent") }), schema: "granted" });
  await expect(storage.list("")).rejects.toMatchObject({
    code: "storage_failed",
    message: expect.stringContaining("Grant"),
  });
  await createPgStorage({ pool: admin, schema: "granted" }).list("");
  await admin.query(`GRANT USAGE ON SCHEMA granted TO agent;
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA granted TO agent`);
  await storage.append("log", "x");
  expect(await textOf(storage, "log")).toBe("x\n");
});

test("a large file reads from any offset, and an append leaves its rows alone", async () => {
  const pool = server.pool();
  const storage = createPgStorage({ pool, schema: "large" });
  const bytes = Buffer.concat([randomBytes(3 * 2 ** 20), Buffer.from("\n")]);
  await storage.update("log", () => bytes);
  const rows = async () =>
    (await pool.query("SELECT xmin::text, ctid::text FROM large.mem_chunks ORDER BY end_offset")).rows;
  const before = await rows();
  await storage.append("log", "last");
  expect(await rows()).toEqual([...before, expect.anything()]);

  const whole = Buffer.concat([bytes, Buffer.from("last\n")]);
  for (const offset of [0, 2 ** 20 - 1, 2 ** 20, 2 ** 21 + 7, bytes.length, whole.length, 2 ** 40]) {
    expect(whole.subarray(offset).equals(await storage.read("log", { offset }))).toBe(true);
  }
  await storage.update("log", () => undefined);
  expect(await rows()).toEqual([]);
});

test("a file and a folder cannot race to one name", async () => {
  const storage = fresh();
  for (let round = 0; round < 30; round++) {
    const results = await Promise.allSettled([`${round}`, `${round}/below`].map((path) => storage.append(path, "x")));
    expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(["path_conflict"]);
  }
});

test("the longest path fits the index, and a longer one is refused", async () => {
  const storage = createPgStorage({ pool: server.pool(), namespace: randomBytes(191).toString("base64url") });
  const name = randomBytes(1023).toString("hex");
  await storage.append(`a/${name}`, "x");
  await expect(storage.append(`ab/${name}`, "x")).rejects.toMatchObject({ code: "invalid_path" });
  await expect(storage.move("a", "ab")).rejects.toMatchObject({ code: "invalid_path" });
});

test.each([
  ["examples/shared-postgres.mjs", (text) => text, /12 references/],
  ["packages/pg-store/README.md", (text) => /```ts\n(.*?)```/s.exec(text)[1], /Run migrations first/],
])("%s runs, twice", (path, codeOf, output) => {
  const project = scratchProject({ "example.mjs": codeOf(readFileSync(join(REPOSITORY, path), "utf8")) });
  mkdirSync(join(project.root, "node_modules"));
  symlinkSync(join(REPOSITORY, "node_modules/@mem"), join(project.root, "node_modules/@mem"));
  symlinkSync(join(REPOSITORY, "packages/pg-store/node_modules/pg"), join(project.root, "node_modules/pg"));
  for (let run = 0; run < 2; run++) {
    const result = project.node(["example.mjs"], { env: { DATABASE_URL: server.url() } });
    expect(result).toMatchObject({ status: 0, stderr: "", stdout: expect.stringMatching(output) });
  }
});
