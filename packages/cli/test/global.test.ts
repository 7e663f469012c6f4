import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { encodeProjectPath } from "@mem/core/internal/auto-memory";
import { expect, test } from "vitest";
import { MEM_BIN, REPOSITORY, scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";

const DATABASE = ".claude/memento/experience.duckdb";
const note = (name, description) => `---\nname: ${name}\ndescription: ${description}\ntype: feedback\n---\nBody.\n`;
const memory = (title) => `---\ntitle: ${title}\ndescription: About it\n---\nBody.\n`;
const notesOf = (root) => `.claude/projects/${encodeProjectPath(root)}/memory`;
const sql = (project, query) => project.memJson(["global", "sql", query]).json.rows;

test("`shop` and its worktree `shop-fix` are one project, and `other/shop` is another", () => {
  const shop = scratchProject({ "memories/core/a.memory.md": memory("Shared") });
  shop.commit();
  shop.git("worktree", "add", "--quiet", "../shop-fix");
  shop.git("init", "--quiet", "../other/shop");
  shop.write({
    "../shop-fix/memories/core/b.memory.md": memory("From the worktree"),
    "../other/shop/memories/core/a.memory.md": memory("Unrelated"),
  });
  const other = join(shop.root, "../other/shop");
  writeFiles(shop.home, {
    [`${notesOf(shop.root)}/n.md`]: note("Main note", "a"),
    [`${notesOf(`${shop.root}-fix`)}/n.md`]: note("Worktree note", "b"),
    [`${notesOf(other)}/n.md`]: note("Other note", "c"),
  });
  const byProject = "SELECT main_root, list(title ORDER BY title) AS titles FROM learnings GROUP BY 1 ORDER BY 1";

  const first = shop.mem(["global", "sync"], { cwd: "../shop-fix" });
  expect(first.stderr).toContain("Syncing project 1 of 2: other/shop");
  expect(first.stdout).toContain("2 projects, 5 learnings and 0 runs.");
  // The list of projects outlives the database.
  rmSync(join(shop.home, DATABASE));
  shop.mem(["global", "sync"], { cwd: "../other/shop/memories" });
  expect(sql(shop, byProject)).toEqual([
    { main_root: other, titles: ["Other note", "Unrelated"] },
    { main_root: shop.root, titles: ["From the worktree", "Main note", "Shared", "Worktree note"] },
  ]);
  expect(shop.git("status", "--porcelain")).toBe("");

  shop.git("worktree", "remove", "--force", "../shop-fix");
  rmSync(join(shop.home, notesOf(`${shop.root}-fix`)), { recursive: true });
  expect(shop.memJson(["global", "sync"]).json).toMatchObject({ projects: 2, learnings: 4, sources: { removed: 2 } });
});

test("finds notes that are linked, moved or left by a deleted project, and shows them as text", () => {
  const shop = scratchProject({ ".claude/settings.json": '{ "autoMemoryDirectory": "notes" }', "notes/a.md": "Moved" });
  const claude = join(shop.home, "claude");
  writeFiles(shop.home, {
    "claude/projects/-gone-app/memory/a.md": note("=1+1", '"Retry \\e[31mwebhooks"'),
    "dotfiles/a.md": "Linked",
  });
  mkdirSync(join(claude, "projects/-gone-site"));
  symlinkSync(join(shop.home, "dotfiles"), join(claude, "projects/-gone-site/memory"), "junction");
  const mem = (...args) => shop.mem(["global", ...args], { env: { CLAUDE_CONFIG_DIR: claude } });
  expect(mem("sync").stdout).toContain(join(claude, "memento/experience.duckdb"));
  expect(mem("recall", "retry", "webhook").stdout).toContain(
    "1. =1+1  -gone-app feedback\n   Retry \ufffd[31mwebhooks",
  );
  expect(JSON.parse(mem("search", "linked", "--json").stdout).results).toMatchObject([
    { project: "-gone-site", main_root: join(claude, "projects/-gone-site") },
  ]);
  expect(mem("health").stdout).toMatch(/^shop +1 +0 +0 /m);
  const csv = mem("sql", "SELECT title FROM learnings ORDER BY 1", "--format", "csv", "--limit", "2");
  expect([csv.stdout, csv.stderr]).toEqual(["title\n'=1+1\na\n", expect.stringContaining("first 2 rows")]);
  expect(mem("sql", "SELECT 1 AS a, NULL AS b").stdout).toBe("a  b\n1  NULL\n1 row\n");
  expect(mem("sql", "DELETE FROM learnings").status).toBe(2);
});

test("another tool's file is left alone, and another path works", () => {
  const shop = scratchProject();
  writeFiles(shop.home, { [DATABASE]: "theirs" });
  expect(shop.memJson(["global", "sync"])).toMatchObject({
    status: 1,
    json: { code: "foreign_database", error: expect.stringContaining("--database FILE or set MEM_GLOBAL_DATABASE") },
  });
  expect(readFileSync(join(shop.home, DATABASE), "utf8")).toBe("theirs");
  expect(shop.mem(["global", "sync", "--database", "~/mine.duckdb"]).status).toBe(0);
  const env = { MEM_GLOBAL_DATABASE: join(shop.home, "mine.duckdb") };
  expect(shop.memJson(["global", "health"], { env }).json.projects).toMatchObject([{ project: "shop" }]);
});

test("a damaged list of projects is refused, not taken for an empty one", () => {
  const shop = scratchProject();
  writeFiles(shop.home, { ".local/state/mem/global-projects.json": '{ "version": 1, "roots": "/a" }' });
  expect(shop.memJson(["global", "sync"])).toMatchObject({ status: 2, json: { code: "invalid_config" } });
});

test("first syncs that start together all succeed, and take each note in once", async () => {
  const shop = scratchProject({ "memories/core/a.memory.md": memory("Shared") });
  const start = () =>
    promisify(execFile)(process.execPath, [MEM_BIN, "global", "sync", "--json"], { cwd: shop.root, env: shop.env });
  const results = (await Promise.all([start(), start(), start()])).map(({ stdout }) => JSON.parse(stdout));
  expect(results.map(({ learnings, sources }) => `${learnings} ${sources.added}`).sort()).toEqual([
    "1 0",
    "1 0",
    "1 1",
  ]);
});

/** The environment of a machine on which DuckDB is not installed. */
function withoutDuckDB({ home }) {
  writeFiles(home, {
    "hide.mjs": 'export const resolve = (name, context, next) => next(name.replace("@duckdb/", "@absent/"), context);',
    "register.mjs": 'import { register } from "node:module"; register("./hide.mjs", import.meta.url);',
  });
  return { NODE_OPTIONS: `--import=${pathToFileURL(join(home, "register.mjs"))}` };
}

test("without DuckDB, these commands say what to install and the others work", () => {
  const shop = scratchProject();
  const env = withoutDuckDB(shop);
  expect(shop.memJson(["global", "sync"], { env })).toMatchObject({
    status: 1,
    json: { code: "duckdb_missing", error: expect.stringContaining("npm install @duckdb/node-api") },
  });
  expect(existsSync(join(shop.home, ".claude"))).toBe(false);
  expect(shop.mem(["--help"], { env })).toMatchObject({ status: 0, stdout: expect.stringContaining("global") });
});

test("a first prompt receives the lessons of other projects, without DuckDB", () => {
  const shop = scratchProject({ "memories/core/own.memory.md": memory("Webhook retries are logged here") });
  shop.git("init", "--quiet", "../blog");
  writeFiles(shop.home, {
    [`${notesOf(join(shop.root, "../blog"))}/a.md`]: note("Webhook retries", "Make webhook retries idempotent"),
  });
  expect(shop.mem(["install", "--host", "claude", "--global-lessons"]).status).toBe(0);
  // Run outside any project: `shop` is known from the installation.
  expect(shop.memJson(["global", "sync"], { cwd: "../home" }).json).toMatchObject({ projects: 2, learnings: 2 });
  const event = { hook_event_name: "UserPromptSubmit", session_id: "s", cwd: shop.root, prompt: "Add webhook retries" };
  const prompt = () =>
    shop.node([join(REPOSITORY, "packages/cli/bin/mem-hook.cjs"), "--host", "claude"], {
      input: JSON.stringify(event),
      env: withoutDuckDB(shop),
    }).stdout;
  const first = prompt();
  expect(first).toContain("Make webhook retries idempotent (blog)");
  expect(first).not.toContain("About it (shop)");
  expect(prompt()).not.toContain("idempotent");
});
