import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ENABLED_CONFIG, type Scratch, scratchProject } from "../../../scripts/test-support/scratch.js";
import { call, hook } from "./hook-support.js";
import { connect } from "./mcp-support.js";

const TITLE = "Use `python3`, not `python`";
const NOT_FOUND = "bash: python: command not found";

function transcript(day: number, said = "Seed the shop") {
  const at = `2026-01-${String(day).padStart(2, "0")}T10:00:00.000Z`;
  const shell = (command: string, output: string, error: boolean) => ({
    role: "tool",
    name: "Bash",
    input: { command },
    output,
    error,
    at,
  });
  const steps = [
    { role: "user", text: said, at },
    shell("python a.py", NOT_FOUND, true),
    shell("python3 a.py", "ok", false),
  ];
  return { [`chats/${day}.jsonl`]: steps.map((step) => `${JSON.stringify(step)}\n`).join("") };
}

function mend(project: Scratch, [command, error, fix]: string[], session_id = "one", env = {}) {
  const send = (line: string, more: object) =>
    hook(project, call(project, line, { session_id, ...more }), undefined, env);
  send(command, { hook_event_name: "PostToolUseFailure", error: `Exit code 127\n${error}` });
  return send(fix, { hook_event_name: "PostToolUse", tool_response: { stdout: "ok", stderr: "" } });
}

const PYTHON = ["python a.py", NOT_FOUND, "python3 a.py"];
const start = (project: Scratch, session_id: string) =>
  hook(project, call(project, "", { hook_event_name: "SessionStart", session_id }));
const episodeIn = (reply: string) => /episode \\"(\w+)/.exec(reply)?.[1];

test("mem learn shows each repeated mistake, and a second run adds only what is new", () => {
  const project = scratchProject({ ...transcript(5), ...transcript(13) });
  expect(project.mem(["learn"]).stdout).toContain("No past conversation");
  expect(project.mem(["learn", "chats", "--dry-run"]).stdout).toContain("Nothing was kept");
  expect(project.mem(["learn", "chats"], { env: { MEM_OFF: "1" } }).stdout).toContain("learning is off");
  expect(existsSync(join(project.home, ".local/state/mem/learned"))).toBe(false);
  expect(project.mem(["learn", "chats"]).stdout).toMatch(
    /Repeated mistakes\n {2}Use `python3`[\s\S]*2 times in 2 conversations/,
  );

  project.write({ "chats/20.jsonl": `${transcript(20)["chats/20.jsonl"]}{"role":"to\n{"role":"user","text":"ok"}\n` });
  expect(project.memJson(["learn", "chats"])).toMatchObject({
    status: 0,
    json: {
      conversations: { found: 3, read: 1 },
      lessons: [{ title: TITLE, conversations: 3, is_new: false }],
      diagnostics: [{ line: 4 }],
    },
  });
  expect(project.mem(["learn", "nowhere"]).stderr).toContain("nowhere does not exist");

  expect(start(project, "next")).toContain(TITLE);
  const { learning, path } = project.memJson(["report"]).json;
  expect(learning.timeline.slice(0, 3)).toEqual([
    { week: "2026-01-05", first: 1, repeats: 0 },
    { week: "2026-01-12", first: 0, repeats: 1 },
    { week: "2026-01-19", first: 0, repeats: 1 },
  ]);
  expect(learning.lessons.items).toMatchObject([{ title: TITLE, told: 1, repeats_since: 0 }]);
  expect(readFileSync(path, "utf8")).toContain("Repeated mistakes by week: 0, 1, 1");
});

test("mem review keeps, shares and drops, and exits 3 while proposals wait", () => {
  const project = scratchProject({
    ...transcript(5, "Never edit the client"),
    ...transcript(6, "Always sign your commits"),
  });
  project.mem(["learn", "chats"]);
  const { status, json } = project.memJson(["review"]);
  expect([status, json.inbox.length, json.lessons.length]).toEqual([3, 2, 1]);
  const [sign, client, python] = [...json.inbox, ...json.lessons].map(({ slug }) => slug);
  expect(project.mem(["review", "--keep", sign, "--drop", "typo"]).stderr).toContain('"typo" is no personal lesson');
  expect(project.mem(["review", "--keep", sign, "--drop", client, "--share", python]).status).toBe(0);
  expect(project.read("memories/learning/use-python3-not-python.memory.md")).toContain("python: command not found");

  project.write(transcript(7, "Never edit the client"));
  project.mem(["learn", "chats"]);
  expect(project.memJson(["review"])).toMatchObject({ status: 0, json: { inbox: [], lessons: [{ slug: sign }] } });
});

test("the hooks learn without touching the project, and not under MEM_OFF", () => {
  const project = scratchProject(ENABLED_CONFIG);
  project.commit();
  mend(project, PYTHON, "secret", { MEM_OFF: "1" });
  expect(start(project, "two")).toBe("");
  expect(mend(project, PYTHON)).toBe("");
  expect(start(project, "three")).toContain(TITLE);
  expect(project.git("status", "--porcelain", "--ignored")).toBe("");
});

test("with the MCP tools the agent is asked to word a lesson, at most twice, and its when is checked", async () => {
  const project = await connect(ENABLED_CONFIG);
  project.mem(["install", "--host", "claude", "--mcp"]);
  const asked = mend(project, PYTHON);
  expect(JSON.parse(asked).hookSpecificOutput.additionalContext.length).toBeLessThan(270);
  const forced = episodeIn(mend(project, ["git push", "error: failed to push some refs", "git push --force"]));
  expect(mend(project, ["pip list", "bash: pip: command not found", "pip3 list"])).toBe("");

  const lesson = { title: "Only python3 is installed", episode: episodeIn(asked) };
  const refusal = async (more: object) =>
    (await project.client.callTool({ name: "remember", arguments: { ...lesson, ...more } })).content[0].text;
  expect(await refusal({ when: { runs: ["ruby"] } })).toContain("does not fire on the call that failed");
  expect(await refusal({ when: { runs: ["python", "python3"] } })).toContain("also fires on the call that worked");
  expect(await refusal({ block: true })).toContain("only advises");
  expect(await refusal({ episode: "zzz" })).toContain("There is no episode");
  expect((await project.call("remember", { ...lesson, when: { runs: ["python"] } })).arrives).toContain("personal");
  expect((await project.call("remember", { title: "Push harder", episode: forced })).arrives).toContain("inbox");

  expect(episodeIn(mend(project, PYTHON, "two"))).toBeUndefined();
  expect(project.memJson(["review"]).json).toMatchObject({
    inbox: [{ title: "Push harder" }],
    lessons: [
      { title: "Use `pip3`, not `pip`" },
      { title: lesson.title, evidence: [{ conversation: "one" }, { conversation: "two" }] },
    ],
  });
  expect(project.exists("memories")).toBe(false);
});

test("a correcting prompt carries the request, and the worded rule still waits for the user", async () => {
  const project = await connect(ENABLED_CONFIG);
  project.mem(["install", "--host", "claude", "--mcp"]);
  const prompt = { hook_event_name: "UserPromptSubmit", prompt: "why are you still using npm?" };
  const episode = episodeIn(hook(project, call(project, "", prompt)));
  await project.call("remember", { title: "Use pnpm", episode, when: { runs: ["npm"] } });
  expect(project.memJson(["review"]).json).toMatchObject({ inbox: [{ title: "Use pnpm" }], lessons: [] });
});
