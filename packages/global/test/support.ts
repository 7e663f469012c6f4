import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createFsStorage } from "@mem/fs-store";
import { createGlobalStore } from "@mem/global";
import { onTestFinished } from "vitest";
import { REPOSITORY, scratchFolder, writeFiles } from "../../../scripts/test-support/scratch.js";

export const LOG = ".claude/memento/experience.jsonl";
export const TOKEN = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;

export const note = (name, description, type = "feedback", body = description) =>
  `---\nname: ${name}\ndescription: ${description}\nmetadata:\n  type: ${type}\n---\n${body}\n`;

export const memory = (title, modified = "2026-03-01") =>
  `---\ntitle: ${title}\ndescription: About ${title}\ntags: [one, two]\ncreated: 2026-01-01\nmodified: ${modified}\n---\nBody.\n`;

export const run = (id, skill, status, more = {}) =>
  `${JSON.stringify({ id: `exp_${id}`, ts: new Date(Date.UTC(2026, 2, 1, id)).toISOString(), skill, outcome: { status }, ...more })}\n`;

/** Projects are folders of one scratch folder. A project's notes are in `notes/<name>`. */
export function machine(files = {}) {
  const root = scratchFolder();
  const path = join(root, "db", "experience.duckdb");
  const store = createGlobalStore({ path });
  const folder = (name) => ({ path: join(root, name), storage: createFsStorage({ root: join(root, name) }) });
  const project = (name, ...worktrees) => ({
    mainRoot: join(root, name),
    checkouts: [name, ...worktrees].map(folder),
    autoMemory: [folder(`notes/${name}`)],
  });
  writeFiles(root, files);
  return {
    root,
    path,
    store,
    project,
    write: (more) => writeFiles(root, more),
    sync: (...names) => store.sync({ projects: names.map((name) => project(name)) }),
    rows: async (sql) => (await store.sql(sql)).rows,
  };
}

/** Runs a module in a process of its own. `process.argv[1]` is the database's path. */
export function otherProcess(source, path) {
  const child = spawn(process.execPath, ["--input-type=module", "-e", source, path], {
    cwd: join(REPOSITORY, "packages/global"),
    env: { HOME: scratchFolder() },
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, spoke: once(child.stdout, "data"), ended: once(child, "exit") };
}

/** Another tool that opens the database for writing, runs `sql` and keeps it open until its input ends. */
export function otherTool(path, sql = "SELECT 1") {
  return otherProcess(
    `import { DuckDBInstance } from "@duckdb/node-api";
    const instance = await DuckDBInstance.create(process.argv[1]);
    const connection = await instance.connect();
    await connection.run(${JSON.stringify(sql)});
    console.log("open");
    process.stdin.resume().on("end", () => { connection.closeSync(); instance.closeSync(); });`,
    path,
  );
}
