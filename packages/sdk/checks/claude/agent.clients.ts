import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { createInMemoryStorage, createMem } from "@mem/sdk";
import { expect, test } from "vitest";
import { REPOSITORY, scratchFolder, scratchProject, writeFiles } from "../../../../scripts/test-support/scratch.js";
import { typeErrors } from "../../../../scripts/test-support/type-errors.js";
import { assertIsolated, CLIENTS } from "../../../cli/checks/clients/clients.js";
import { startMockModel } from "../../../cli/checks/clients/mock-model.js";

const { shell } = CLIENTS.claude;
const FILES = { "engine/check.js": "console.log('checked')\n" };
const MENDED = [shell("node --fast engine/check.js"), shell("node engine/check.js")];
const LESSON = "`node --fast` is not supported here";
const EXAMPLE = readFileSync(join(REPOSITORY, "examples/claude-agent.mjs"), "utf8");

/** A folder in which mem and the real SDK resolve as they do for a user. */
function userFile(name, code) {
  const folder = scratchFolder();
  writeFiles(folder, { [name]: code });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(REPOSITORY, "node_modules/@mem"), join(folder, "node_modules/@mem"));
  symlinkSync(join(process.env.MEM_CLIENTS, "node_modules/@anthropic-ai"), join(folder, "node_modules/@anthropic-ai"));
  return join(folder, name);
}

async function runAgent(project, prompt, steps, code = EXAMPLE) {
  assertIsolated();
  const { url, requests } = await startMockModel(steps);
  const env = { ...project.env, ...CLIENTS.claude.prepare(project, url, prompt).env, TMPDIR: scratchFolder() };
  const { stdout } = await promisify(execFile)(process.execPath, [userFile("agent.mjs", code), prompt], {
    cwd: project.root,
    env,
  });
  return { requests, stdout, times: (text) => requests.map((request) => request.split(text).length - 1) };
}

test("the example errs in one run and is warned in the next", async () => {
  const project = scratchProject(FILES);
  expect((await runAgent(project, "check the engine", MENDED)).times(LESSON)).toEqual([0, 0, 0]);
  expect((await runAgent(project, "hello", [])).times(LESSON)).toEqual([1]);
});

test("it is briefed, advised and blocked, each once; it saves a lesson, and its citation counts", async () => {
  const project = scratchProject();
  const mem = createMem({ dir: project.root, env: project.env });
  await mem.remember("Write in English", { when: { always: true } });
  await mem.remember("Name the ticket", { when: { asks: ["release"] } });
  await mem.remember("Keep folders flat", { when: { runs: ["mkdir"] } });
  await mem.remember("Never run `touch forbidden`", { block: true });
  const { times } = await runAgent(project, "Prepare the release", [
    shell("touch forbidden"),
    shell("mkdir allowed"),
    { tool: "mcp__mem__remember", input: { title: "Seed before testing", when: { runs: ["pnpm test"] } } },
    { say: "Done. [memory:Keep folders flat]" },
  ]);
  expect([project.exists("forbidden"), project.exists("allowed")]).toEqual([false, true]);
  expect(["Write in English", "Name the ticket", "was blocked by the memory", "Keep folders flat"].map(times)).toEqual([
    [1, 1, 1, 1],
    [1, 1, 1, 1],
    [0, 1, 1, 1],
    [0, 0, 1, 1],
  ]);
  expect((await mem.show("Seed before testing")).firesOn.join()).toContain("pnpm test");
  expect((await mem.refs.list()).trackers).toMatchObject([{ slug: "keep-folders-flat", references: 1 }]);
});

test("mem.learn reads the messages of a query, and those of a saved session", async () => {
  const code = `import { getSessionMessages, query } from "@anthropic-ai/claude-agent-sdk";
    const live = [];
    for await (const message of query({ prompt: process.argv[2], options: { allowedTools: ["Bash"] } })) live.push(message);
    console.log(JSON.stringify([live, await getSessionMessages(live.at(-1).session_id)]));`;
  const lists = JSON.parse((await runAgent(scratchProject(FILES), "check the engine", MENDED, code)).stdout);
  expect(lists).toHaveLength(2);
  for (const messages of lists) {
    const { lessons } = await createMem({ storage: createInMemoryStorage() }).learn({ messages });
    expect(lessons).toMatchObject([{ title: expect.stringContaining(LESSON) }]);
  }
});

test("the adapter's types fit the SDK's", () => {
  const code = `import { createSdkMcpServer, type Options, query } from "@anthropic-ai/claude-agent-sdk";
    import type { Mem } from "@mem/sdk";
    import { memoryTools, withMemory } from "@mem/sdk/claude-agent-sdk";
    declare const mem: Mem;
    declare const given: Options;
    const mcpServers = { mem: createSdkMcpServer({ name: "mem", tools: memoryTools(mem) }) };
    const hooks: Options["hooks"] = { Stop: [{ hooks: [async () => ({})] }] };
    query({ prompt: "", options: withMemory(mem) });
    query({ prompt: "", options: withMemory(mem, given) });
    query({ prompt: "", options: withMemory(mem, { mcpServers, hooks, permissionMode: "plan", stderr: (text) => text.trim() }) });
    // @ts-expect-error
    query({ prompt: "", options: withMemory(mem, { permissionMode: "wrong" }) });`;
  expect(typeErrors(userFile("user.mts", code))).toBe("");
});
