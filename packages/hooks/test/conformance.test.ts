import { createInMemoryStorage } from "@mem/core";
import { HOST_SKILL_FOLDERS } from "@mem/core/internal";
import { BUILT_IN_HOSTS, createHookHandler, createInstaller, type HostDefinition, toHookEvents } from "@mem/hooks";
import { type HostFixture, hostConformance } from "@mem/hooks/testing";
import { describe, expect, test } from "vitest";
import { openSession } from "./support.js";

const at = (hook_event_name: string, fields = {}) => ({ hook_event_name, session_id: "s", cwd: "/shop", ...fields });
const shell =
  (before: string, after: string, tool_name: string, result: (output: string) => object) =>
  (command: string, output: string) => ({
    before: at(before, { tool_name, tool_input: { command } }),
    after: at(after, { tool_name, tool_input: { command }, ...result(output) }),
  });
const refusalIn = (fields) => fields?.permissionDecision === "deny" && fields.permissionDecisionReason;

const claude: HostFixture = {
  prompt: (prompt) => at("UserPromptSubmit", { prompt }),
  shell: shell("PreToolUse", "PostToolUse", "Bash", (stdout) => ({ tool_response: { stdout } })),
  write: (file_path, content) => at("PreToolUse", { tool_name: "Write", tool_input: { file_path, content } }),
  endTurn: () => [at("Stop", { last_assistant_message: "Done." })],
  read: ({ hookSpecificOutput: nested }) => ({ context: nested?.additionalContext, refusal: refusalIn(nested) }),
};
const inOpenCode = (name: string, input: object, output = {}) =>
  at(name, { input: { sessionID: "s", ...input }, output });

const FIXTURES: [string, keyof typeof BUILT_IN_HOSTS, HostFixture][] = [
  ["Claude Code", "claude", claude],
  [
    "Codex",
    "codex",
    {
      ...claude,
      write: (path, text) =>
        at("PreToolUse", {
          tool_name: "apply_patch",
          tool_input: { command: `*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch` },
        }),
      read: (reply, payload) =>
        payload.hook_event_name === "Stop" ? { context: reply.reason } : claude.read(reply, payload),
    },
  ],
  [
    "Gemini CLI",
    "gemini",
    {
      prompt: (prompt) => at("BeforeAgent", { prompt }),
      shell: shell("BeforeTool", "AfterTool", "run_shell_command", (text) => ({
        tool_response: { llmContent: `Output: ${text}` },
      })),
      write: (file_path, content) => at("BeforeTool", { tool_name: "write_file", tool_input: { file_path, content } }),
      endTurn: () => [at("AfterAgent", { prompt_response: "Done." })],
      read: ({ decision, reason, hookSpecificOutput }) => ({
        context: decision === "block" ? reason : hookSpecificOutput?.additionalContext,
        refusal: decision === "deny" && reason,
      }),
    },
  ],
  [
    "Cursor",
    "cursor",
    {
      prompt: (prompt) => at("beforeSubmitPrompt", { prompt }),
      shell: shell("preToolUse", "postToolUse", "Shell", (output) => ({
        tool_output: JSON.stringify({ output, exitCode: 0 }),
      })),
      write: (file_path, content) => at("preToolUse", { tool_name: "Write", tool_input: { file_path, content } }),
      endTurn: () => [at("afterAgentResponse", { text: "Done." }), at("stop", { status: "completed", loop_count: 0 })],
      read: (reply) => ({
        context: reply.additional_context ?? reply.followup_message,
        refusal: reply.permission === "deny" && reply.agent_message,
      }),
    },
  ],
  [
    "Copilot CLI",
    "copilot",
    {
      ...claude,
      shell: shell("PreToolUse", "PostToolUse", "Bash", (text) => ({
        tool_result: { text_result_for_llm: `${text}\n<shellId: 0 completed with exit code 0>` },
      })),
      write: (path, file_text) => at("PreToolUse", { tool_name: "Write", tool_input: { path, file_text } }),
      read: (reply) => ({ context: reply.additionalContext ?? reply.reason, refusal: refusalIn(reply) }),
    },
  ],
  [
    "Copilot CLI in camel case",
    "copilot",
    {
      prompt: (prompt) => ({ sessionId: "s", prompt }),
      shell(command, textResultForLlm) {
        const before = { sessionId: "s", toolName: "powershell", toolArgs: JSON.stringify({ command }) };
        return { before, after: { ...before, toolResult: { textResultForLlm } } };
      },
      write: (path, file_text) => ({ sessionId: "s", toolName: "create", toolArgs: { path, file_text } }),
      endTurn: () => [{ sessionId: "s", stopReason: "end_turn" }],
      read: (reply) => ({ context: reply.additionalContext ?? reply.reason, refusal: refusalIn(reply) }),
    },
  ],
  [
    "VS Code",
    "copilot",
    {
      ...claude,
      shell: shell("PreToolUse", "PostToolUse", "run_in_terminal", (tool_response) => ({ tool_response })),
      write: (filePath, content) => at("PreToolUse", { tool_name: "create_file", tool_input: { filePath, content } }),
      read: ({ hookSpecificOutput: nested }) => ({
        context: nested?.additionalContext ?? nested?.reason,
        refusal: refusalIn(nested),
      }),
    },
  ],
  [
    "OpenCode",
    "opencode",
    {
      prompt: (text) => inOpenCode("chat.message", {}, { parts: [{ type: "text", text }] }),
      shell: (command, output) => ({
        before: inOpenCode("tool.execute.before", { tool: "bash" }, { args: { command } }),
        after: inOpenCode("tool.execute.after", { tool: "bash", args: { command } }, { output, metadata: { exit: 0 } }),
      }),
      write: (filePath, content) =>
        inOpenCode("tool.execute.before", { tool: "write" }, { args: { filePath, content } }),
      endTurn: () => [inOpenCode("session.idle", { text: "Done." })],
      read: ({ context, deny }) => ({ context, refusal: deny }),
    },
  ],
];

describe.each(FIXTURES)("%s", (_, id, fixture) => {
  for (const { name, run } of hostConformance(BUILT_IN_HOSTS[id], fixture)) test(name, run);
});

test("mem searches every folder in which a built-in host looks for skills", () => {
  expect(new Set(Object.values(BUILT_IN_HOSTS).flatMap(({ skillFolders }) => skillFolders))).toEqual(
    new Set(HOST_SKILL_FOLDERS),
  );
});

describe("a host of one's own", () => {
  const files = { hooksFile: ".acme/hooks.json", mcpFile: ".acme/mcp.json", skillsFolder: ".acme/skills" };
  const base = BUILT_IN_HOSTS.claude;
  const acme: HostDefinition = {
    ...base,
    id: "acme",
    layout: { ...base.layout, ...files, name: "Acme", localHooksFile: undefined, user: undefined },
    skillFolders: [files.skillsFolder],
  };
  for (const { name, run } of hostConformance(acme, claude)) test(name, run);

  test("has its skills offered", async () => {
    const skill = "---\nname: release-notes\ndescription: Draft the release notes for a version.\n---\nSteps.\n";
    const offer = async (host) =>
      (
        await (
          await openSession({ ".acme/skills/release-notes/SKILL.md": skill }, { host })
        ).send(claude.prompt("draft the release notes for this version"))
      ).text;
    expect([await offer("claude"), await offer(acme)]).toEqual([undefined, expect.stringContaining("release-notes")]);
  });

  test("is refused, with what it lacks", async () => {
    const storage = createInMemoryStorage();
    expect(() => createHookHandler({ storage, host: { ...acme, toReply: undefined } })).toThrow(/needs toReply/);
    expect(() => toHookEvents({ host: { ...acme, id: "a; b" }, payload: {} })).toThrow(/needs an id/);
    await expect(createInstaller({ storage, command: [], user: true }).inspect({ host: acme })).rejects.toThrow(
      /Acme has no/,
    );
  });

  test.each([
    ["never denies", { toReply: (name, { text }) => base.toReply(name, { text }) }, /a block refuses/],
    [
      "allows calls",
      { toReply: (name, decision) => base.toReply(name, decision) ?? { permission: "allow" } },
      /advice on a command/,
    ],
    [
      "forgets the session",
      { toEvents: (name, payload) => base.toEvents(name, { ...payload, session_id: 0 }) },
      /share its id/,
    ],
    ["installs skills where it does not look", { skillFolders: [] }, /skills are installed/],
  ])("fails the suite if it %s", async (_, fault, expected) => {
    const failed = [];
    for (const { name, run } of hostConformance({ ...acme, ...fault }, claude))
      await run().catch(() => failed.push(name));
    expect(failed.join()).toMatch(expected);
  });
});
