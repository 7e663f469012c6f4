import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createPgStorage } from "@mem/pg-store";
import { createMem } from "@mem/sdk";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { MEM_BIN, REPOSITORY, scratchProject } from "../../../scripts/test-support/scratch.js";
import { useServer } from "./server.js";

const server = useServer();
const urlOf = (namespace) => `${server.url()}&namespace=${namespace}`;
const libraryOn = (namespace) => createMem({ storage: createPgStorage({ pool: server.pool(), namespace }) });
const titlesOf = (memories) => memories.map(({ title }) => title);

test("the flag and the variable name a store that the SDK shares, and the project's folder is left alone", async () => {
  const project = scratchProject();
  // People link their skills in from their dotfiles.
  project.write({ ".claude/settings.json": "{}" });
  symlinkSync(project.home, join(project.root, ".claude/skills"));
  await libraryOn("shop").remember("Install packages with pnpm");
  const remember = ["remember", "--type", "redflag", "--title", "Never run `make clean`"];
  expect(project.mem(["--postgres", urlOf("shop"), ...remember])).toMatchObject({ status: 0, stderr: "" });

  const env = { MEM_POSTGRES_URL: urlOf("shop") };
  const both = ["Install packages with pnpm", "Never run `make clean`"];
  expect(titlesOf(project.memJson(["list"], { env }).json.memories).sort()).toEqual(both);
  expect(titlesOf(await libraryOn("shop").list())).toEqual(both);
  expect(project.memJson(["list", "--postgres", urlOf("other")], { env }).json.memories).toEqual([]);
  for (const command of [["init"], ["recall", "pnpm"], ["sleep", "--yolo"], ["forget", "never-run-make-clean"]])
    expect(project.mem(command, { env }), command[0]).toMatchObject({ status: 0 });
  expect(await libraryOn("shop").list()).toHaveLength(1);
  expect(project.exists("memories") || project.exists(".crux")).toBe(false);
});

test("work items and rule files are read from the disk, and their lessons go to the store", async () => {
  const project = scratchProject();
  cpSync(join(REPOSITORY, "examples/shop"), project.root, { recursive: true });
  project.commit();
  const env = { MEM_POSTGRES_URL: urlOf("work") };
  expect(project.mem(["extract", "specs/20260312-discount-codes", "--yolo"], { env })).toMatchObject({ status: 0 });
  expect(project.mem(["import", "--yolo"], { env })).toMatchObject({ status: 0 });
  expect(titlesOf(await libraryOn("work").list()).join()).toMatch(/(?=.*git push --force)(?=.*migrate reset)/);
  // The summary belongs to the work item.
  expect(project.git("status", "--porcelain")).toMatch(/^\?\? specs\/\S+\/dream-\S+$/);
});

test("the MCP server saves to the store", async () => {
  const { root, env } = scratchProject();
  const client = new Client({ name: "test", version: "1" });
  const args = [MEM_BIN, "mcp", "--postgres", urlOf("served")];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: root, env }));
  onTestFinished(() => client.close());
  await client.callTool({ name: "remember", arguments: { title: "Never run `make clean`", block: true } });
  const { block } = await libraryOn("served").session().beforeTool({ name: "bash", input: "make clean" });
  expect(block).toContain("make clean");
});
