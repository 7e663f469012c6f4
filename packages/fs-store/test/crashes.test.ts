import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createFsStorage } from "@mem/fs-store";
import { expect, onTestFinished, test } from "vitest";
import { REPOSITORY, scratchFolder, scratchProject } from "../../../scripts/test-support/scratch.js";

const bytes = (text) => Buffer.from(text);
const text = async (storage, path) => Buffer.from(await storage.read(path)).toString();

async function startWriter(root, code) {
  const script = `import { createFsStorage } from "@mem/fs-store"; const storage = createFsStorage({ root: process.argv[1] }); ${code}`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script, root], { cwd: REPOSITORY, env: {} });
  onTestFinished(() => child.kill("SIGKILL"));
  await once(child.stdout, "data");
  return child;
}

async function kill(child) {
  child.kill("SIGKILL");
  await once(child, "exit");
}

test("a killed writer leaves the old or the new content, and its lock is recovered", async () => {
  const root = scratchFolder();
  const storage = createFsStorage({ root });
  const loop =
    'for (let i = 0; ; i++) { await storage.update("file", () => Buffer.alloc(2e6, 97 + (i % 2))); if (i === 0) console.log("writing"); }';
  for (const delay of [0, 3, 7, 13, 21]) {
    const writer = await startWriter(root, loop);
    await setTimeout(delay);
    await kill(writer);
    const content = await text(storage, "file");
    expect(content === "a".repeat(2e6) || content === "b".repeat(2e6)).toBe(true);
    expect((await storage.list("", { recursive: true })).map(({ path }) => path)).toEqual(["file"]);
  }
  await storage.update("file", () => bytes("after"));
  expect(readdirSync(root)).toEqual(["file"]);
});

test("a writer killed while it holds the lock leaves nothing for git to show", async () => {
  const project = scratchProject({ file: "old" });
  project.commit();
  await kill(
    await startWriter(project.root, 'await storage.update("file", () => { console.log("holding"); for (;;); });'),
  );
  expect(project.exists(".mem-lock")).toBe(true);
  expect(project.git("status", "--porcelain")).toBe("");
  await createFsStorage({ root: project.root }).append("file", "new");
  expect([project.read("file"), project.exists(".mem-lock")]).toEqual(["old\nnew\n", false]);
});

test("an old claim is broken even when its process id is in use", async () => {
  const root = scratchFolder();
  const claim = join(root, ".mem-lock", `${process.pid}-stale`);
  mkdirSync(claim, { recursive: true });
  utimesSync(claim, 0, 0);
  await createFsStorage({ root }).append("log", "line");
  expect(readdirSync(root)).toEqual(["log"]);
});

test.skipIf(process.platform === "win32")(
  "a stalled holder whose lock was broken starts again instead of overwriting",
  async () => {
    const root = scratchFolder();
    const storage = createFsStorage({ root });
    const stalling = `let first = true;
    await storage.update("file", (current) => {
      if (first) { first = false; console.log("holding"); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000); }
      return Buffer.from(Buffer.from(current ?? "") + "slow;");
    });`;
    const writer = await startWriter(root, stalling);
    writer.kill("SIGSTOP");
    for (const claim of readdirSync(join(root, ".mem-lock"))) utimesSync(join(root, ".mem-lock", claim), 0, 0);
    await storage.update("file", () => bytes("fast;"));
    writer.kill("SIGCONT");
    await once(writer, "exit");
    expect(await text(storage, "file")).toBe("fast;slow;");
  },
);
