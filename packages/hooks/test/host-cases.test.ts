import { readTranscript, toHookEvents } from "@mem/hooks";
import { createOpenCodeHooks, readSteps, readTranscriptHeader } from "@mem/hooks/internal";
import { describe, expect, test } from "vitest";
import { after, before, ON_PUSH, openSession, prompt, stop, trigger } from "./support.js";

const SKILL = { ".agents/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ship the app.\n---\nRun the tests.\n" };
const LOG = ".claude/memento/experience.jsonl";
const onCall = (name: string, spec: string, more = "") =>
  trigger(name, `events: PreToolUse\ntrigger_pretool: ${spec}\n${more}`);
const jsonLines = (rows: object[]) => rows.map((row) => JSON.stringify(row)).join("\n");

async function all(source) {
  const items = [];
  for await (const item of source) items.push(item);
  return items;
}

describe("what the user did not type", () => {
  test("Gemini sends our Stop text back as a prompt: nothing fires, and no run is judged", async () => {
    const files = {
      ...SKILL,
      ...trigger("lease", ON_PUSH),
      ...trigger("prove", "events: Stop", "No, that was wrong: push first."),
    };
    const { send, read } = await openSession(files, { host: "gemini" });
    const say = (text: string) => send({ hook_event_name: "BeforeAgent", prompt: text });
    await say("release billing");
    await send({ hook_event_name: "AfterTool", tool_name: "activate_skill", tool_input: { name: "ship" } });
    const { reply } = await send({ hook_event_name: "AfterAgent", prompt_response: "Done." });
    const logged = await read(LOG);
    expect(await say(`Another hook's reason\n${reply.reason}`)).toMatchObject({ fired: [], reply: undefined });
    expect(await read(LOG)).toBe(logged);
    expect((await say("No, that was wrong: push first.")).fired).toEqual(["lease"]);
    expect(await read(LOG)).toContain("failure");
  });

  test.each(["loop_wakeup", "schedule_wakeup", "poll_event", "system"])(
    "Claude's prompt from %s is none",
    async (source) => {
      const { send, read } = await openSession({ ...SKILL, ...trigger("lease", ON_PUSH) });
      await send(prompt("release billing"), after("Skill", { skill: "ship" }), stop());
      const wrong = prompt("No, that was wrong: push first.");
      expect((await send({ ...wrong, source })).fired).toEqual([]);
      expect(await read(LOG)).not.toContain("failure");
      expect((await send({ ...wrong, source: "user" })).fired).toEqual(["lease"]);
    },
  );

  test("our Stop text is no prompt in a transcript either", async () => {
    const said = (id: string, text: string) => ({ id, type: "user", content: [{ text }] });
    const rows = [said("1", "tidy"), said("2", '<memory name="prove">\nNever skip the tests.\n</memory>')];
    expect(await all(readSteps(jsonLines(rows), { file: "a" }))).toMatchObject([{ text: "tidy" }]);
  });
});

test("Claude's Stop with background tasks running is not the end of the turn", async () => {
  const { send, read } = await openSession({ ...SKILL, ...trigger("prove", "events: Stop") });
  await send(prompt("release billing"), after("Skill", { skill: "ship" }));
  const waiting = (status: string) => send({ ...stop(), background_tasks: [{ id: "b1", type: "shell", status }] });
  expect([(await waiting("running")).reply, await read(LOG)]).toEqual([undefined, ""]);
  expect([(await waiting("completed")).fired, await read(LOG)]).toEqual([["prove"], expect.stringContaining("ship")]);
});

describe("a call that did not run to its end is neither a success nor a failure", () => {
  const gemini = (llmContent: string, error?: object) => ({
    hook_event_name: "AfterTool",
    tool_name: "run_shell_command",
    tool_input: { command: "make" },
    tool_response: { llmContent, error },
  });
  test.each([
    [
      "gemini",
      gemini("Command was automatically cancelled because it exceeded the timeout of 5.0 minutes without output.", {
        type: "x",
      }),
    ],
    [
      "gemini",
      gemini("<untrusted_context>\nCommand moved to background (PID: 7). Output hidden.\n</untrusted_context>"),
    ],
    ["gemini", gemini("Command is running in background. PID: 7. Initial output:\nok")],
    ["cursor", { hook_event_name: "postToolUseFailure", tool_name: "Shell", failure_type: "timeout" }],
    [
      "copilot",
      {
        ...after("Bash", { command: "make" }),
        tool_result: { text_result_for_llm: "<command started in background with shellId: 2>" },
      },
    ],
    [
      "opencode",
      {
        hook_event_name: "tool.execute.after",
        input: { tool: "bash" },
        output: { output: "", metadata: { exit: null } },
      },
    ],
  ])("%s, case %#", (host, payload) => {
    const [event] = toHookEvents({ host, payload });
    expect(event).toMatchObject({ hook_event_name: "PostToolUse", tool_response: { interrupted: true } });
    expect(event).not.toHaveProperty("exit_code");
  });

  const claude = (content: string, more = {}) => [
    {
      type: "assistant",
      message: { content: [{ type: "tool_use", id: "1", name: "Bash", input: { command: "make" } }] },
    },
    {
      type: "user",
      message: { content: [{ type: "tool_result", tool_use_id: "1", is_error: true, content }] },
      ...more,
    },
  ];
  const codex = (output: string) => [
    {
      type: "response_item",
      payload: { type: "function_call", name: "exec_command", call_id: "1", arguments: '{"cmd":"make"}' },
    },
    { type: "response_item", payload: { type: "function_call_output", call_id: "1", output } },
  ];
  const copilot = (code: string) => [
    { type: "tool.execution_start", data: { toolCallId: "1", toolName: "bash", arguments: { command: "make" } } },
    { type: "tool.execution_complete", data: { toolCallId: "1", success: false, error: { code, message: "No" } } },
  ];
  test.each([
    ["Claude Code", claude("No", { toolDenialKind: "user-rejected" }), claude("Exit code 1\nNo")],
    ["an older Claude Code", claude("The user doesn't want to proceed with this tool use."), claude("Exit code 1\nNo")],
    ["Codex", codex("exec command rejected by user"), codex("Process exited with code 1\nOutput:\nNo")],
    ["Copilot CLI", copilot("denied"), copilot("failure")],
  ])("a refusal in a transcript of %s", async (_, refused, failed) => {
    const results = async (rows: object[]) =>
      (await all(readTranscript(jsonLines(rows)))).filter(({ hook_event_name }) => hook_event_name === "PostToolUse");
    expect([await results(refused), await results(failed)]).toMatchObject([[], [{ exit_code: 1 }]]);
  });
});

describe("Cursor", () => {
  const call = (hook_event_name: string, tool_name: string, tool_input: object, more = {}) => ({
    hook_event_name,
    cwd: "/shop",
    tool_name,
    tool_input,
    ...more,
  });
  const write = (event: string, content: string) => call(event, "Write", { file_path: "/shop/a.ts", content });
  const OLD = "console.log(1);\r\nrun();\r\n";

  test("a write of the whole file is an edit, of which a block sees only the new lines", async () => {
    for (const tool of ["Edit", "Write"]) {
      const rule = onCall("quiet", `${tool}:\\.ts$`, "trigger_pretool_content: console\\.log\nenforce: block");
      const { send } = await openSession({ ...rule, "a.ts": OLD }, { host: "cursor" });
      const blocks = async (content: string) => (await send(write("preToolUse", content))).block !== undefined;
      expect(await blocks("run();\nstop();\nconsole.log(1);\n")).toBe(false);
      expect([await blocks(`${OLD}console.log(2);\n`), await blocks(`${OLD}console.log(1);\n`)]).toEqual([true, true]);
    }
  });

  test("advice, which comes after the file has changed, sees the same lines", async () => {
    const session = await openSession(
      { ...onCall("quiet", "Edit:\\.ts$", "trigger_pretool_content: console\\.log"), "a.ts": OLD },
      { host: "cursor" },
    );
    const edit = async (content: string) => {
      await session.send(write("preToolUse", content));
      await session.write({ "a.ts": content });
      return (await session.send(write("postToolUse", content))).fired;
    };
    expect([await edit(`${OLD}stop();\n`), await edit(`${OLD}console.log(2);\n`)]).toEqual([[], ["quiet"]]);
  });

  test("MCP tools, Fetch and failures are translated", async () => {
    const files = {
      ...onCall("issue", "mcp__github__create_issue:", "enforce: block"),
      ...onCall("web", "WebFetch:internal", "enforce: block"),
      ...trigger("red", "events: PostToolUse\ntrigger_posttool_exit: nonzero"),
      ".cursor/mcp.json": '{ "mcpServers": { "docs": {}, "github": {} } }',
    };
    const { send } = await openSession(files, { host: "cursor" });
    expect((await send(call("preToolUse", "MCP:create_issue", { title: "a" }))).fired).toEqual(["issue"]);
    expect((await send(call("preToolUse", "MCP:list_issues", { title: "a" }))).fired).toEqual([]);
    expect((await send(call("preToolUse", "Fetch", { url: "https://internal.example" }))).fired).toEqual(["web"]);
    const failure = call(
      "postToolUseFailure",
      "Shell",
      { command: "make" },
      { error_message: "No", failure_type: "error" },
    );
    expect((await send(failure)).reply).toEqual({ additional_context: expect.stringContaining("Body of red.") });
  });
});

describe("Copilot", () => {
  const PATCH =
    "*** Begin Patch\n*** Update File: a.md\n+fine\n*** Update File: db/a.sql\n+DROP TABLE a\n*** End Patch";
  test.each([
    ["Edit", { path: "/shop/db/a.sql", old_str: "a", new_str: "DROP TABLE a" }],
    ["Edit", PATCH],
    ["apply_patch", { input: PATCH, explanation: "Tidy" }],
    ["replace_string_in_file", { filePath: "/shop/db/a.sql", oldString: "a", newString: "DROP TABLE a" }],
    ["insert_edit_into_file", { filePath: "/shop/db/a.sql", code: "DROP TABLE a" }],
    [
      "multi_replace_string_in_file",
      {
        replacements: [
          { filePath: "/shop/a.md", newString: "fine" },
          { filePath: "/shop/db/a.sql", newString: "DROP TABLE a" },
        ],
      },
    ],
  ])("%s is an edit, case %#", async (tool, input) => {
    const { send } = await openSession(onCall("keep", "Edit:db/", "trigger_pretool_content: DROP\nenforce: block"), {
      host: "copilot",
    });
    const harmless = JSON.parse(JSON.stringify(input).replace("DROP", "ALTER").replace("fine", "DROP"));
    expect([(await send(before(tool, input))).fired, (await send(before(tool, harmless))).fired]).toEqual([
      ["keep"],
      [],
    ]);
  });

  test.each(["my-hub-create_issue", "mcp_my-hub_create_issue"])("%s is an MCP tool", async (tool) => {
    const { send } = await openSession(onCall("issue", "mcp__my-hub__create_issue:"), { host: "copilot" });
    expect((await send(before(tool, { title: "a" }))).fired).toEqual(["issue"]);
  });

  test("running Claude Code's hooks, it is answered in its own shape", async () => {
    const { send } = await openSession(trigger("lease", ON_PUSH), { host: "claude" });
    const { reply } = await send({ ...prompt("push"), timestamp: "2026-01-01T00:00:00Z" });
    expect(reply).toMatchObject({ additionalContext: expect.stringContaining("Body of lease.") });
  });

  test("a Stop waits for the reply, which the CLI writes to its transcript a moment later", async () => {
    const timestamp = "2026-01-01T00:00:00.123Z";
    const rows = [
      { type: "user.message", data: { content: "mend it" } },
      { type: "assistant.message", data: { content: "It should work." } },
      { type: "hook.start", data: { hookType: "agentStop", input: { timestamp: Date.parse(timestamp) } } },
    ];
    let reads = 0;
    const openTranscript = () => jsonLines(rows.slice(0, ++reads > 4 ? 3 : 1));
    const files = trigger("unsure", "events: Stop\ntrigger_stop_response: should work");
    const { send } = await openSession(files, { host: "copilot", openTranscript });
    const { fired } = await send({ hook_event_name: "Stop", timestamp, transcript_path: "/state/events.jsonl" });
    expect(fired).toEqual(["unsure"]);
  });

  test("its transcript gives the conversation, without a subagent's prompt or what hooks added", async () => {
    const output = "No\n<shellId: 1 completed with exit code 3>";
    const text = jsonLines([
      { type: "session.start", data: { sessionId: "s", context: { cwd: "/shop" } } },
      { type: "user.message", id: "u1", data: { content: "build it", transformedContent: "more" } },
      { type: "user.message", id: "u2", agentId: "a", data: { content: "look", source: "agent-s" } },
      { type: "tool.execution_start", data: { toolCallId: "1", toolName: "bash", arguments: { command: "make" } } },
      {
        type: "tool.execution_complete",
        data: { toolCallId: "1", success: true, result: { content: `${output}\nAdvice`, detailedContent: output } },
      },
      { type: "assistant.message", id: "a1", data: { content: "It failed." } },
    ]);
    expect(await readTranscriptHeader(text)).toMatchObject({ host: "copilot", sessionId: "s", cwd: "/shop" });
    expect(await all(readSteps(text, { file: "a" }))).toEqual([
      { role: "user", id: "u1", text: "build it" },
      { role: "tool", id: "1", name: "Bash", input: { command: "make" }, output: "No", error: true },
      { role: "assistant", text: "It failed." },
    ]);
  });
});

describe("OpenCode's plugin", () => {
  async function openPlugin(files: Record<string, string>) {
    const { send } = await openSession(files, { host: "opencode" });
    const prompted = [];
    const client = { session: { promptAsync: async (request) => void prompted.push(request) } };
    const hooks = createOpenCodeHooks({ directory: "/shop", client }, async (payload) => (await send(payload)).reply);
    const emit = (type: string, properties: object = { sessionID: "s" }) =>
      hooks.event({ event: { type, properties } });
    const say = async (parts: object[], sessionID = "s") => {
      const output = { message: { id: "m", agent: "plan" }, parts: [...parts] };
      await hooks["chat.message"]({ sessionID }, output);
      return output.parts
        .slice(parts.length)
        .map(({ text }) => text)
        .join();
    };
    return { hooks, emit, say, prompted };
  }
  const typed = (text: string) => [{ id: "p", type: "text", text }];

  test("briefs a session and a subagent at their start, and again with the next result after a compaction", async () => {
    const { hooks, emit, say } = await openPlugin(trigger("brief", "events: SessionStart\ntrigger_session: true"));
    expect([await say(typed("a")), await say(typed("b"))]).toEqual([expect.stringContaining("of brief"), ""]);
    await emit("session.created", { info: { id: "child", parentID: "s" } });
    expect(await say(typed("look"), "child")).toContain("of brief");
    await emit("session.compacted");
    const result = { content: [] };
    await hooks["tool.execute.after"]({ sessionID: "s", tool: "docs_search", args: {} }, result);
    expect(result.content).toEqual([{ type: "text", text: expect.stringContaining("of brief") }]);
  });

  test("asks for one more turn, as the same agent, and takes that for no prompt", async () => {
    const onStop = trigger("prove", "events: Stop\ntrigger_stop_response: should work", "Push the proof.");
    const { hooks, emit, say, prompted } = await openPlugin({ ...onStop, ...trigger("lease", ON_PUSH) });
    await say(typed("mend it"));
    for (let turn = 0; turn < 2; turn++) {
      await hooks["experimental.text.complete"]({ sessionID: "s" }, { text: "It should work." });
      await emit("session.idle");
      expect(await say(prompted[0].body.parts)).toBe("");
    }
    expect(prompted).toMatchObject([
      { path: { id: "s" }, body: { agent: "plan", parts: [{ text: expect.stringContaining("proof") }] } },
    ]);
  });
});
