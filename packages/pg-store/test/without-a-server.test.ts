import { createMemoryStore } from "@mem/core";
import { createPgStorage } from "@mem/pg-store";
import pg from "pg";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../scripts/test-support/scratch.js";

const poolToNowhere = () => new pg.Pool({ host: scratchFolder(), user: "mem" });

test("bad options are refused at once", () => {
  const pool = poolToNowhere();
  const client = new pg.Client({ host: scratchFolder() });
  const names = [{ namespace: "" }, { namespace: "a\0" }, { namespace: 7 }, { schema: "s".repeat(64) }];
  for (const options of [undefined, {}, { pool: client }, ...names.map((name) => ({ pool, ...name }))]) {
    expect(() => createPgStorage(options)).toThrow(expect.objectContaining({ code: "invalid_argument" }));
  }
});

test("a server that is not there is an error about no file, never an empty store", async () => {
  const storage = createPgStorage({ pool: poolToNowhere() });
  const error = await createMemoryStore({ storage })
    .list()
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "storage_unavailable", message: expect.stringContaining("ENOENT") });
  expect(error.file).toBeUndefined();
});

test("many storages on one pool add one listener", () => {
  const pool = poolToNowhere();
  for (let i = 0; i < 20; i++) createPgStorage({ pool, namespace: `project-${i}` });
  expect(pool.listenerCount("error")).toBe(1);
});
