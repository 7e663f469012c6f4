import { describe, expect, test } from "vitest";
import { ENABLED_CONFIG, scratchProject } from "../../../../scripts/test-support/scratch.js";
import { CLIENTS, runClient } from "./clients.js";

const FILES = { ...ENABLED_CONFIG, "engine/check.js": "console.log('checked')\n" };
const [WRONG, RIGHT] = ["node --fast engine/check.js", "node engine/check.js"];
const LESSON = "`node --fast` is not supported here";

describe.each(["claude", "codex", "gemini", "copilot"] as const)("%s learns", (host) => {
  const { shell } = CLIENTS[host];

  test("a command fails and is mended, and the next conversation's first request holds the lesson", async () => {
    const project = scratchProject(FILES);
    expect(project.mem(["install", "--host", host]).status).toBe(0);
    const first = await runClient(host, project, "check the engine", [shell(WRONG), shell(RIGHT)]);
    expect(first.map((request) => request.includes(LESSON))).toEqual([false, false, false]);
    expect((await runClient(host, project, "hello", []))[0]).toContain(LESSON);
    // The transcript holds the same failure, which must not count as a repeat.
    expect(project.memJson(["learn"]).json).toMatchObject({
      conversations: { read: 2 },
      lessons: [{ conversations: 1 }],
    });
  });

  test("mem learn finds the lesson in a conversation that had no hooks", async () => {
    const project = scratchProject(FILES);
    await runClient(host, project, "check the engine", [shell(WRONG), shell(RIGHT)]);
    expect(project.mem(["learn"]).stdout).toContain(LESSON);
  });
});

test("opencode learns: a mended failure is in the next conversation's first request", async () => {
  const { shell } = CLIENTS.opencode;
  const project = scratchProject(FILES);
  expect(project.mem(["install", "--host", "opencode"]).status).toBe(0);
  await runClient("opencode", project, "check the engine", [shell(WRONG), shell(RIGHT)]);
  expect((await runClient("opencode", project, "hello", []))[0]).toContain(LESSON);
});

test("claude learns in the agent's own words, asked for with the result that worked", async () => {
  const { shell } = CLIENTS.claude;
  const project = scratchProject(FILES);
  expect(project.mem(["install", "--host", "claude", "--mcp"]).status).toBe(0);
  const title = "Node has no --fast flag";
  const word = (request: string) => ({
    tool: "mcp__mem__remember",
    input: { title, episode: /with episode \\"(\w+)/.exec(request)?.[1], when: { runs: ["node --fast"] } },
  });
  const flags = ["--allowedTools", "mcp__mem__remember"];
  const requests = await runClient("claude", project, "check the engine", [shell(WRONG), shell(RIGHT), word], flags);
  expect(requests.map((request) => request.includes("with episode"))).toEqual([false, false, true, true]);
  expect((await runClient("claude", project, "hello", []))[0]).toContain(title);
  expect(project.exists("memories")).toBe(false);
});
