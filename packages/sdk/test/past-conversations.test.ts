import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Diagnostic } from "@mem/core";
import { type ConversationStep, findPastConversations, openMachine, type PastConversation } from "@mem/sdk/internal";
import { expect, test } from "vitest";
import { type Scratch, scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";

const jsonl = (...rows: unknown[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const day = (number: number) => new Date(Date.UTC(2026, 2, number)).toISOString();
const claudePath = (cwd: string, name: string) => `.claude/projects/${cwd.replace(/[^a-z0-9]/gi, "-")}/${name}.jsonl`;

const claudeText = (sessionId: string, cwd: string, date = 1, more = {}) =>
  jsonl(
    { type: "file-history-snapshot" },
    { type: "user", sessionId, cwd, timestamp: day(date), uuid: "u", message: { content: "Build" }, ...more },
  );
const claude = (id: string, cwd: string, date = 1) => ({ [claudePath(cwd, id)]: claudeText(id, cwd, date) });
const codexText = (id: string, cwd: string, date = 1) =>
  jsonl({ type: "session_meta", timestamp: day(date), payload: { id, cwd } });
const codex = (id: string, cwd: string, date = 1) => ({
  [`.codex/sessions/2026/03/01/rollout-${id}.jsonl`]: codexText(id, cwd, date),
});
const geminiText = (sessionId: string, date = 1, kind = "main") => jsonl({ sessionId, kind, startTime: day(date) });

const find = ({ root, env }: Scratch, paths?: string[], more = {}) =>
  findPastConversations(openMachine(root, { ...env, ...more }), paths);
const idsOf = async (found: ReturnType<typeof find>) => (await found).conversations.map(({ id }) => id);

async function read(conversation: PastConversation | undefined) {
  const steps: ConversationStep[] = [];
  const diagnostics: Diagnostic[] = [];
  for await (const step of conversation?.steps((each) => diagnostics.push(each)) ?? []) steps.push(step);
  return { steps, diagnostics };
}

test("a machine without any host has no conversations", async () => {
  expect(await find(scratchProject())).toEqual({ conversations: [], diagnostics: [] });
});

test("finds each host's conversations in the project, its folders and its worktrees, oldest first", async () => {
  const project = scratchProject({ "api/a.txt": "" });
  const { root, home } = project;
  const worktree = join(dirname(root), "hotfix");
  project.commit();
  project.git("worktree", "add", "--quiet", worktree);
  project.git("init", "--quiet", "vendor/nested");
  mkdirSync(`${root}-api`);
  writeFiles(home, {
    ...claude("root", root, 6),
    ...claude("folder", join(root, "api"), 2),
    ...claude("worktree", worktree, 3),
    ...claude("similar", `${root}-api`),
    ...claude("nested", join(root, "vendor/nested")),
    ...codex("deleted-folder", join(worktree, "gone"), 1),
    ...codex("similar-and-gone", `${root}2`),
    ...codex("parent", dirname(root)),
    ".gemini/projects.json": JSON.stringify({ projects: { [worktree]: "hotfix" } }),
    ".gemini/tmp/hotfix/chats/session-1.jsonl": geminiText("registered", 4),
    ".gemini/tmp/shop-1/.project_root": root,
    ".gemini/tmp/shop-1/chats/session-1.jsonl": geminiText("marked", 5),
    ".gemini/tmp/shop-1/chats/marked/child.jsonl": geminiText("child", 5, "subagent"),
    ".gemini/tmp/shop/.project_root": "/elsewhere/shop",
    ".gemini/tmp/shop/chats/session-1.jsonl": geminiText("namesake"),
  });
  const expected = ["deleted-folder", "folder", "worktree", "registered", "marked", "root"];
  expect(await idsOf(find(project))).toEqual(expected);
  expect(await idsOf(find({ ...project, root: join(worktree, "api") }))).toEqual(expected);
});

test("the environment moves each host's folder", async () => {
  const project = scratchProject();
  const { root, home } = project;
  writeFiles(home, {
    ...claude("unused", root),
    "c/projects/named/a.jsonl": claudeText("a", root, 1),
    "x/archived_sessions/b.jsonl": codexText("b", root, 2),
    "g/.gemini/tmp/shop/.project_root": root,
    "g/.gemini/tmp/shop/chats/c.jsonl": geminiText("c", 3),
  });
  const env = {
    CLAUDE_CONFIG_DIR: join(home, "c"),
    CLAUDE_CODE_PROJECT_DIR_NAME: "named",
    CODEX_HOME: join(home, "x"),
    GEMINI_CLI_HOME: join(home, "g"),
  };
  expect(await idsOf(find(project, undefined, env))).toEqual(["a", "b", "c"]);
});

test("a subagent's file is part of its conversation, and of its stamp", async () => {
  const project = scratchProject();
  const { root, home } = project;
  const child = claudePath(root, "main/subagents/agent-1");
  writeFiles(home, { ...claude("main", root, 2), [child]: claudeText("main", root, 1, { isSidechain: true }) });
  const before = (await find(project)).conversations;
  expect(before).toMatchObject([{ host: "claude", path: join(home, claudePath(root, "main")), startedAt: day(2) }]);
  expect((await find(project)).conversations[0]?.stamp).toBe(before[0]?.stamp);

  appendFileSync(join(home, child), `{"torn\n${jsonl({ type: "assistant", message: { content: "Found it" } })}`);
  const [after] = (await find(project)).conversations;
  expect(after?.stamp).not.toBe(before[0]?.stamp);
  expect(await read(after)).toMatchObject({
    steps: [{ text: "Build" }, { text: "Found it" }],
    diagnostics: [{ file: join(home, child), line: 3 }],
  });
});

test("a branch has its own id, and repeats its parent's steps under their ids", async () => {
  const project = scratchProject();
  const [parent, branch] = ["11111111-0000-4000-8000-000000000000", "22222222-0000-4000-8000-000000000000"];
  const text = claudeText(parent, project.root);
  writeFiles(project.home, { [claudePath(project.root, parent)]: text, [claudePath(project.root, branch)]: text });
  const { conversations } = await find(project);
  expect(conversations.map(({ id }) => id)).toEqual([parent, branch]);
  expect(await read(conversations[1])).toEqual(await read(conversations[0]));
});

test("named files and folders are told apart by content, whichever project they are from", async () => {
  const plain = jsonl({ role: "user", text: "Build" });
  const project = scratchProject({
    "old/10.jsonl": plain,
    "old/9.jsonl": plain,
    "old/deep/a.jsonl": codexText("codex", "/other", 2),
    "old/b.jsonl": geminiText("gemini", 1),
    "old/notes.jsonl": jsonl({ note: 1 }),
    "old/README.md": "Notes",
    "saved.txt": claudeText("claude", "/other", 3),
  });
  const { conversations, diagnostics } = await find(project, ["old", "saved.txt", "old/b.jsonl"]);
  expect(conversations.map(({ host }) => host)).toEqual(["plain", "plain", "gemini", "codex", "claude"]);
  expect(conversations[0]?.id).toMatch(/^9-/);
  expect((await read(conversations[0])).steps).not.toEqual((await read(conversations[1])).steps);
  expect(diagnostics).toMatchObject([{ file: join(project.root, "old/notes.jsonl"), code: "not_a_transcript" }]);
});

test("a missing path is an error, and a file deleted after it was found is a diagnostic", async () => {
  const project = scratchProject({ "a.jsonl": geminiText("a") });
  const { conversations } = await find(project, ["a.jsonl"]);
  rmSync(join(project.root, "a.jsonl"));
  expect(await read(conversations[0])).toMatchObject({ steps: [], diagnostics: [{ code: "unreadable_file" }] });
  await expect(find(project, ["a.jsonl"])).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining("a.jsonl does not exist"),
  });
});
