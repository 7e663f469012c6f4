import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { formatCsv } from "@mem/global";
import { expect, test } from "vitest";
import { LOG, machine, memory, note, run } from "./support.js";

const titles = (results) => results.map(({ title }) => title);

test("search ranks across projects in English and Korean, and recall puts feedback and project notes first", async () => {
  const { store, sync } = machine({
    "notes/shop/a.md": note("FastAPI authentication", "Where authentication is documented", "reference"),
    "notes/blog/b.md": note("Token expiry", "Check expiry when authenticating"),
    "notes/blog/c.md": note("토큰 갱신", "FastAPI 인증은 미들웨어에서 처리한다", "project"),
    "notes/blog/d.md": note("배포", "금요일에는 배포하지 않는다"),
    "shop/memories/archived/e.memory.md": memory("Old authentication scheme of the first release"),
  });
  await sync("shop", "blog");
  const found = titles(await store.search("FastAPI authentication"));
  expect([found[0], found.length]).toEqual(["FastAPI authentication", 4]);
  expect(titles(await store.search("인증을"))).toEqual(["토큰 갱신"]);
  const recalled = await store.recall("FastAPI authentication");
  expect(recalled.map(({ type }) => type === "reference")).toEqual([false, false, true]);
  // From beyond the limit, a close match moves up and a weak one does not.
  expect(titles(await store.recall("FastAPI", { limit: 1 }))).toEqual(["토큰 갱신"]);
  expect(titles(await store.recall("authentication documented", { limit: 1 }))).toEqual(["FastAPI authentication"]);
  expect(titles(await store.search("authentication", { project: "blog" }))).toEqual(["Token expiry"]);
  expect(await store.recall("authentication", { type: "Archived" })).toHaveLength(1);
  expect(await store.search("kubernetes")).toEqual([]);
  for (const call of [
    () => store.search(" "),
    () => store.search("a", { limit: 0 }),
    () => store.recall("a", { project: "x" }),
  ])
    await expect(call()).rejects.toMatchObject({ code: "invalid_argument" });
});

test("health and the views add up all projects, without runs of unknown outcome", async () => {
  const many = (from, count, skill, status) =>
    Array.from({ length: count }, (_, i) => run(from + i, skill, status, { metrics: { tokens_used: 100 } })).join("");
  const { store, sync, rows } = machine({
    "notes/shop/a.md": note("A", "a"),
    [`shop/${LOG}`]: many(0, 16, "deploy", "success") + many(50, 3, "deploy", "unknown"),
    [`blog/${LOG}`]: many(20, 4, "deploy", "failure") + run(30, "review", "success"),
  });
  await sync("shop", "blog", "empty");
  const { projects, types, skills } = await store.health();
  expect(projects.map(({ project, notes, runs, successRate }) => [project, notes, runs, successRate])).toEqual([
    ["shop", 1, 16, 1],
    ["blog", 0, 5, 0.2],
    ["empty", 0, 0, undefined],
  ]);
  expect(projects[1].lastUpdated).toBe("2026-03-02T06:00:00.000Z");
  expect(types).toEqual([{ type: "feedback", count: 1 }]);
  expect(skills).toEqual([
    {
      skill: "deploy",
      totalUses: 20,
      projects: 2,
      successRate: 0.8,
      recentSuccessRate: 0.6,
      avgTokens: 100,
      atRisk: true,
    },
    { skill: "review", totalUses: 1, projects: 1, successRate: 1, recentSuccessRate: 1, atRisk: false },
  ]);
  expect(await rows("SELECT type, COUNT(*) FROM learnings GROUP BY type")).toEqual([["feedback", 1]]);
});

test("sql gives JSON values, keeps the order, and stops at its limits", async () => {
  const { store, sync, rows } = machine();
  await sync();
  expect(await store.sql("SELECT 1.5 AS a, 9007199254740993 AS a, [2::BIGINT], NULL; -- why")).toMatchObject({
    columns: ["a", "a_1", expect.any(String), "NULL"],
    rows: [[1.5, "9007199254740993", [2], null]],
  });
  expect(await store.sql("FROM range(5) ORDER BY 1 DESC", { limit: 2 })).toMatchObject({
    rows: [[4], [3]],
    truncated: true,
  });
  expect((await store.sql("FROM range(1000000000000)")).rows).toHaveLength(10_000);
  expect((await rows("SHOW TABLES")).flat()).toEqual(expect.arrayContaining(["learnings", "skill_health"]));
  expect((await rows("DESCRIBE experience"))[0][0]).toBe("project");
  await expect(store.sql("SELECT sum(hash(range)) FROM range(1000000000000)", { timeoutMs: 50 })).rejects.toMatchObject(
    {
      code: "query_timeout",
    },
  );
  await expect(store.sql("SELECT titel FROM learnings")).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining("titel"),
  });
});

test("sql cannot write, reach files, load extensions or change settings", async () => {
  const { store, sync, rows, root, path } = machine({ "notes/shop/a.md": "Text", "private.csv": "a\n1\n" });
  await sync("shop");
  const before = readFileSync(path);
  const [csv, out] = [join(root, "private.csv"), join(root, "out")];
  const refused = {
    "Only one query that reads": [
      "DELETE FROM learnings",
      "CREATE TEMP TABLE t (a INT)",
      "SELECT 1; DROP TABLE learnings",
      `COPY learnings TO '${out}'`,
      `COPY (SELECT 1) TO '${path}' (FORMAT csv, USE_TMP_FILE false)`,
      `EXPLAIN ANALYZE COPY (SELECT 1) TO '${path}.wal' (FORMAT csv)`,
      `EXPORT DATABASE '${out}'`,
      `ATTACH '${out}' AS other`,
      `LOAD '${out}.duckdb_extension'`,
      "SET enable_external_access = true",
      "PIVOT learnings ON type USING count(*)",
    ],
    "cannot reach files": [`FROM '${csv}'`, `FROM read_text('${csv}')`, `FROM glob('${root}/*')`],
    locked: [`FROM enable_logging(storage = 'file', storage_path = '${out}')`],
    Error: ["WITH gone AS (DELETE FROM learnings RETURNING *) FROM gone", "-- nothing"],
  };
  for (const [reason, queries] of Object.entries(refused))
    for (const query of queries) await expect(store.sql(query), query).rejects.toThrow(reason);
  const switches = "'enable_external_access', 'autoinstall_known_extensions', 'autoload_known_extensions'";
  expect((await rows(`SELECT value FROM duckdb_settings() WHERE name IN (${switches})`)).join()).toBe(
    "false,false,false",
  );
  expect(readFileSync(path).equals(before)).toBe(true);
  expect([readdirSync(root).sort(), readdirSync(dirname(path))]).toEqual([
    ["db", "notes", "private.csv"],
    ["experience.duckdb"],
  ]);
});

test("in CSV, what looks like a formula stays text and numbers stay numbers", () => {
  const rows = [
    ["=1+1", "+1", "-a", "@x", " =1", "\tx"],
    [-1, "-9007199254740993", null, "", 'a,"b"\nc', ["x"]],
  ];
  expect(formatCsv({ columns: ["=a", "b;=c"], rows })).toBe(
    `'=a,"b;=c"\n'=1+1,'+1,'-a,'@x,' =1,"'\tx"\n-1,-9007199254740993,,"","a,""b""\nc","[""x""]"\n`,
  );
});

test("three failures in a row put a young skill at risk", async () => {
  const runs = (skill, from, marks) =>
    [...marks].map((m, i) => run(from + i, skill, m === "+" ? "success" : "failure"));
  const { store, sync } = machine({
    [`shop/${LOG}`]: [...runs("broken", 0, "++++---"), ...runs("mended", 10, "---++++")].join(""),
  });
  await sync("shop");
  const { skills } = await store.health();
  expect(skills.filter(({ atRisk }) => atRisk).map(({ skill }) => skill)).toEqual(["broken"]);
});
