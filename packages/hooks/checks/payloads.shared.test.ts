import { createReadStream, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createConfig } from "@mem/core";
import { type HookEvent, type Host, readTranscript, toHookEvents } from "@mem/hooks";
import { createSkillLifecycle } from "@mem/skill-lifecycle";
import { describe, expect, test } from "vitest";
import { REPOSITORY } from "../../../scripts/test-support/scratch.js";
import { openSession, trigger } from "../test/support.js";

const DATA = join(REPOSITORY, "../shared/data/hook-payloads");
const FOLDERS = { claude: "claude-code", codex: "codex", gemini: "gemini-cli" } as const;
type Captured = keyof typeof FOLDERS;

const payloadOf = (host: Captured, name: string) =>
  JSON.parse(readFileSync(join(DATA, FOLDERS[host], `${name}.json`), "utf8"));
const eventsOf = (host: Captured, name: string) => toHookEvents({ host, payload: payloadOf(host, name) });
const openCaptured = (host: Captured, name: string) =>
  createReadStream(join(DATA, FOLDERS[host], name), { highWaterMark: 997 });

async function transcriptOf(host: Captured) {
  const events: HookEvent[] = [];
  for await (const event of readTranscript(openCaptured(host, "transcript.jsonl"))) events.push(event);
  return events;
}

describe.each(Object.keys(FOLDERS) as (Captured & Host)[])("%s", (host) => {
  const names = readdirSync(join(DATA, FOLDERS[host])).flatMap((file) =>
    file.endsWith(".json") ? file.slice(0, -5) : [],
  );

  test("every captured payload is handled without a fault or a permission decision", async () => {
    const fields = "events: SessionStart,UserPromptSubmit,PreToolUse,PostToolUse,Stop\ntrigger_session: true";
    const everything = trigger("all", `${fields}\ntrigger_prompt: .\ntrigger_pretool: *:\nfire_mode: always`);
    const { send } = await openSession(everything, { host });
    let answered = 0;
    for (const name of names) {
      const payload = payloadOf(host, name);
      const { reply } = await send(payload);
      if (reply) answered++;
      expect(JSON.stringify(reply ?? {}), name).not.toMatch(/permissionDecision|"deny"|"allow"/);
      if (reply?.hookSpecificOutput)
        expect(reply.hookSpecificOutput).toMatchObject({ hookEventName: payload.hook_event_name });
      if (/\.active$|^(?:SessionEnd|SubagentStop|Pre(?:Compact|Compress))/.test(name))
        expect(reply, name).toBeUndefined();
    }
    expect(answered).toBeGreaterThan(8);
  });
});

test.each([
  ["claude", "PostToolUse", { tool_name: "Bash", exit_code: 0 }],
  ["claude", "PostToolUseFailure", { hook_event_name: "PostToolUse", exit_code: 3 }],
  ["claude", "UserPromptExpansion", { command_name: "sk-flat" }],
  ["codex", "PreToolUse.apply_patch", { tool_name: "Write", tool_input: { file_path: "/home/user/project/a.tsx" } }],
  ["codex", "PreToolUse.spawn_agent", { tool_name: "Agent", tool_input: { prompt: "SUBTASK say hi" } }],
  ["gemini", "AfterTool", { tool_name: "Bash", tool_response: "hello", exit_code: 0 }],
  ["gemini", "AfterTool.nonzero-exit", { tool_response: "oops", exit_code: 3 }],
  ["gemini", "BeforeTool.replace", { tool_name: "Edit", tool_input: { file_path: "/home/user/project/a.tsx" } }],
  ["gemini", "AfterTool.activate_skill", { tool_name: "Skill", tool_input: { skill: "sk-flat" } }],
  ["gemini", "AfterAgent", { hook_event_name: "Stop", last_assistant_message: "Done." }],
] as const)("%s %s", (host, name, expected) => {
  expect(eventsOf(host, name)).toMatchObject([expected]);
});

test("what only looks like an event is none", () => {
  expect(eventsOf("claude", "UserPromptSubmit.task-notification")).toEqual([]);
  expect(eventsOf("claude", "SubagentStop.compaction")).toEqual([]);
  expect(eventsOf("gemini", "PreCompress")).toEqual([]);
  expect(eventsOf("codex", "PostToolUse.nonzero-exit")[0]).not.toHaveProperty("exit_code");
});

test("a patch gives a call for each path", () => {
  const calls = eventsOf("codex", "PreToolUse.apply_patch.multi-file");
  expect(
    calls.map(({ tool_name, tool_input }) =>
      `${tool_name} ${tool_input?.file_path}`.replace("/home/user/project/", ""),
    ),
  ).toEqual(["Edit a.tsx", "Edit b.tsx", "Write c.txt"]);
});

test.each([
  ["claude", ["Say hello in the shell", "/sk-flat typed args"]],
  ["codex", ["Say hello in the shell using $sk-flat"]],
] as const)("%s's transcript gives the prompts, results, skill and compaction", async (host, prompts) => {
  const events = await transcriptOf(host);
  const named = (name: string) => events.filter(({ hook_event_name }) => hook_event_name === name);
  expect(named("UserPromptSubmit").map(({ prompt }) => prompt)).toEqual(prompts);
  expect(named("PostToolUse").slice(0, 2)).toMatchObject([{ exit_code: 0 }, { exit_code: 3 }]);
  expect(named("PostToolUse")).toHaveLength(named("PreToolUse").length);
  expect(named("UserPromptExpansion")).toMatchObject([{ command_name: "sk-flat" }]);
  expect(named("SessionStart")).toMatchObject([{ source: "startup" }, { source: "compact" }]);
  expect(named("Stop").map(({ last_assistant_message }) => last_assistant_message)).toEqual(prompts.map(() => "Done."));
});

test.each([
  ["claude", "SubagentStop"],
  ["codex", "SubagentStop"],
  ["gemini", "AfterTool.invoke_agent"],
] as const)("%s's subagent reaches the skill lifecycle with its calls", async (host, name) => {
  const config = createConfig({ skills: { minToolCalls: 1, complexityThreshold: 1 } });
  const openTranscript = () => openCaptured(host, "transcript.subagent.jsonl");
  const { send, storage } = await openSession({}, { host, config, openTranscript });
  await send(payloadOf(host, name));
  const drafts = await createSkillLifecycle({ storage }).candidates();
  expect(drafts).toMatchObject([{ name: expect.stringContaining("say-hi"), complexityScore: 1 }]);
});

test.each([
  ["chat.message", { hook_event_name: "UserPromptSubmit", prompt: '"Say hello in the shell"' }],
  ["tool.execute.before", { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "echo hello" } }],
  [
    "tool.execute.before.edit",
    { tool_name: "Edit", tool_input: { file_path: "/home/user/project/a.tsx", new_string: "<button/>" } },
  ],
  ["tool.execute.before.write", { tool_name: "Write", tool_input: { content: "<div/>\n" } }],
  ["tool.execute.after.nonzero-exit", { hook_event_name: "PostToolUse", exit_code: 3 }],
  ["tool.execute.after.skill", { tool_name: "Skill", tool_input: { skill: "sk-flat" } }],
  ["tool.execute.after.task", { tool_name: "Agent", tool_input: { prompt: "SUBTASK say hi" } }],
])("opencode %s", (name, expected) => {
  const captured = JSON.parse(readFileSync(join(DATA, "opencode", `${name}.json`), "utf8"));
  const hook_event_name = name.split(".").slice(0, 3).join(".");
  expect(toHookEvents({ host: "opencode", payload: { hook_event_name, ...captured } })).toMatchObject([expected]);
});
