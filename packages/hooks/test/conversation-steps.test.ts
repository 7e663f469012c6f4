import type { Diagnostic } from "@mem/core";
import { type HookEvent, readTranscript, type TranscriptSource } from "@mem/hooks";
import { type ConversationStep, readSteps, readTranscriptHeader } from "@mem/hooks/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const jsonl = (rows: readonly unknown[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

async function read(source: TranscriptSource) {
  const steps: ConversationStep[] = [];
  const diagnostics: Diagnostic[] = [];
  const onDiagnostic = (diagnostic: Diagnostic) => diagnostics.push(diagnostic);
  for await (const step of readSteps(source, { file: "a.jsonl", cwd: "/shop", onDiagnostic })) steps.push(step);
  return { steps, diagnostics };
}
const stepsOf = async (...rows: unknown[]) => (await read(jsonl(rows.flat()))).steps;

const user = (content: unknown, more = {}) => ({ type: "user", message: { content }, ...more });
const bash = (id: string, content: string, is_error: boolean, more = {}) => [
  { type: "assistant", message: { content: [{ type: "tool_use", id, name: "Bash", input: { command: "make" } }] } },
  user([{ type: "tool_result", tool_use_id: id, content, is_error }], more),
];

const event = (payload: object) => ({ type: "event_msg", payload });
const item = (fields: object) => event({ type: "item_completed", item: fields });
const call = (call_id: string, input: object = { cmd: "make" }, name = "exec_command") => ({
  type: "response_item",
  payload: { type: "function_call", call_id, name, arguments: JSON.stringify(input) },
});
const answer = (call_id: string, output: string) => ({
  type: "response_item",
  payload: { type: "function_call_output", call_id, output },
});
const exited = (code: number, output: string) => `Chunk ID: 1\nProcess exited with code ${code}\nOutput:\n${output}`;
const RUNNING = "Chunk ID: 1\nProcess running with session ID 7\nOutput:\nbuilding\n";

const HEADER = { sessionId: "s", projectHash: "h", kind: "main" };
const typed = (id: string, text: string) => ({ id, type: "user", content: [{ text }] });
const tool = (id: string, status: string, response?: object, name = "run_shell_command", args: object = {}) => ({
  id: `m-${id}`,
  type: "gemini",
  content: "",
  toolCalls: [{ id, name, args, status, result: response && [{ functionResponse: { response } }] }],
});

describe("Claude Code", () => {
  test("steps have the ids that hooks see, their times, and bare output", async () => {
    const steps = await stepsOf(
      user("Build it", { uuid: "row", promptId: "p", timestamp: "2026-03-01T10:00:00+01:00" }),
      { type: "assistant", message: { content: [{ type: "text", text: "On it." }] } },
      bash("a", "Exit code 2\nno rule", true),
      bash("b", "built\n\n<system-reminder>\nBe brief\n</system-reminder>\n", false),
      bash("c", "<tool_use_error>Bad input</tool_use_error>", true),
    );
    expect(steps).toMatchObject([
      { role: "user", id: "p", text: "Build it", at: "2026-03-01T09:00:00.000Z" },
      { role: "assistant", text: "On it." },
      { role: "tool", id: "a", name: "Bash", input: { command: "make" }, output: "no rule", error: true },
      { output: "built", error: false },
      { output: "Bad input", error: true },
    ]);
  });

  test.each([
    user("body", { isMeta: true }),
    user("summary", { isCompactSummary: true }),
    user("Search the code", { isSidechain: true }),
    user("A plan", { planContent: "A plan" }),
    user("Done", { origin: { kind: "task-notification" } }),
    user("[Request interrupted by user]"),
    user("<command-name>/clear</command-name>"),
    user("<bash-stdout>ok</bash-stdout>"),
    user("Stop hook feedback:\nRun the tests"),
    user("<system-reminder>\nnever closed"),
    { type: "attachment", attachment: { type: "hook_additional_context", content: ["Use pnpm"] } },
  ])("no person typed %j", async (row) => {
    expect(await stepsOf(row)).toEqual([]);
  });

  test("typed text is found beside injected text, in a queue and in a refusal", async () => {
    const steps = await stepsOf(
      user("<system-reminder>\nA\nB\n</system-reminder>\n<ide_selection>x</ide_selection>\nUse tabs"),
      user("What is a <system-reminder> for?"),
      { type: "attachment", attachment: { type: "queued_command", commandMode: "prompt", prompt: "And lint" } },
      bash("a", "The user doesn't want to proceed with this tool use. To proceed, the user said:\nUse just", true),
    );
    expect(steps.map((step) => step.role === "user" && step.text)).toEqual([
      "Use tabs",
      "What is a <system-reminder> for?",
      "And lint",
      "Use just",
    ]);
  });

  test.each([
    ["No", true, { toolDenialKind: "permission-rule" }],
    ["No", true, { permissionDecision: { decision: "deny" } }],
    ["The user doesn't want to proceed with this tool use.", true, {}],
    ["<tool_use_error>Sibling tool call errored</tool_use_error>", true, {}],
    ["Exit code 143\nCommand timed out after 2m 0s", true, {}],
    ["Exit code 137\n[Request interrupted by user for tool use]", true, {}],
    ["", false, { toolUseResult: { interrupted: true } }],
    ["", false, { toolUseResult: { backgroundTaskId: "b1" } }],
  ])("a call that never finished is left out: %j %j %j", async (text, failed, more) => {
    expect(await stepsOf(bash("a", text, failed, more))).toEqual([]);
  });

  test("repeated rows count once, and two prompts of one turn have different ids", async () => {
    const rows = [user("One", { promptId: "p" }), ...bash("a", "ok", false), user("Two", { promptId: "p" })];
    expect(await stepsOf(rows, rows)).toMatchObject([{ id: "p" }, { id: "a" }, { id: expect.stringMatching(/^p#/) }]);
  });
});

describe("Codex", () => {
  test("a command that is reported twice is one step", async () => {
    const steps = await stepsOf(
      event({ type: "task_started", turn_id: "turn-1" }),
      event({ type: "user_message", message: "# Context from my IDE setup:\na.ts\n## My request for Codex:\nBuild" }),
      call("a"),
      answer("a", exited(2, "no rule")),
      item({ type: "CommandExecution", id: "a", command: ["sh", "-c", "make"], exit_code: 2 }),
    );
    expect(steps).toEqual([
      { role: "user", id: "turn-1", text: "Build" },
      { role: "tool", id: "a", name: "Bash", input: { command: "make" }, output: "no rule", error: true },
    ]);
  });

  test("a slow command gets its result from its last poll or its own row", async () => {
    const start = [call("a"), answer("a", RUNNING)];
    const poll = [call("p", { session_id: 7 }, "write_stdin"), answer("p", exited(1, "failed"))];
    const end = event({ type: "exec_command_end", call_id: "a", aggregated_output: "all", exit_code: 0 });
    expect(await stepsOf(start, poll)).toMatchObject([{ id: "a", output: "building\nfailed", error: true }]);
    expect(await stepsOf(start, end, poll)).toMatchObject([{ id: "a", output: "all", error: false }]);
  });

  test.each([
    [[answer("a", "exec command rejected by user")]],
    [[answer("a", "Wall time: 3 seconds\naborted by user")]],
    [[answer("a", exited(124, "command timed out after 10 ms"))]],
    [[answer("a", RUNNING)]],
    [[answer("a", RUNNING), call("p", { session_id: 7, chars: "\u0003" }, "write_stdin"), answer("p", exited(1, ""))]],
    [[event({ type: "turn_aborted" }), item({ type: "CommandExecution", id: "a", exit_code: 1 })]],
    [[item({ type: "CommandExecution", id: "a", status: "declined" })]],
  ])("a call that never finished is left out: %#", async (rows) => {
    expect(await stepsOf(call("a"), rows)).toEqual([]);
  });

  test("a failed patch is a failed step for each file", async () => {
    const command = "*** Begin Patch\n*** Update File: a.ts\n+x\n*** Add File: b.ts\n+y\n*** End Patch";
    const steps = await stepsOf(call("a", { command }, "apply_patch"), answer("a", "apply_patch verification failed"));
    expect(steps).toMatchObject([
      { id: "a", name: "Edit", input: { file_path: "/shop/a.ts" }, error: true },
      { id: "a#2", name: "Write", error: true },
    ]);
  });

  test("a subagent's orders are not the user's", async () => {
    const header = { type: "session_meta", payload: { id: "child", source: { subagent: "review" } } };
    expect(await stepsOf(header, item({ type: "UserMessage", content: "Review this" }))).toEqual([]);
  });
});

describe("Gemini CLI", () => {
  const rows = [
    HEADER,
    typed("c", "<session_context>Today</session_context>"),
    typed("u", "<hook_context>Use pnpm</hook_context>\n\nBuild"),
    tool("a", "scheduled"),
    tool("a", "success", {
      output: "<untrusted_context>\nOutput: no\nExit Code: 2\n</untrusted_context>\n\n<hook_context>x</hook_context>",
    }),
    tool("b", "error", { error: "No such file" }, "read_file", { file_path: "a.ts" }),
    tool("d", "cancelled", { error: "[Operation Cancelled] User denied execution." }),
    tool("e", "error", { error: "Tool execution blocked: no" }),
    tool("f", "success", { output: "Command was automatically cancelled because it exceeded the timeout" }),
    typed("gone", "Never mind"),
    tool("g", "success", { output: "Output: ok" }),
    { $rewindTo: "gone" },
    { $set: { messages: [tool("a", "success", { output: "cut" })] } },
    { id: "z", type: "gemini", content: "Done." },
  ];

  test("updates replace a message, and a rewind takes messages back", async () => {
    expect(await stepsOf(rows)).toMatchObject([
      { role: "user", id: "u", text: "Build" },
      { id: "a", name: "Bash", output: "no", error: true },
      { id: "b", name: "Read", input: { file_path: "/shop/a.ts" }, output: "No such file", error: true },
      { role: "assistant", text: "Done." },
    ]);
  });

  test("a long conversation keeps every message, in order", async () => {
    const ids = Array.from({ length: 1200 }, (_, index) => `u${index}`);
    const messages = ids.map((id) => typed(id, "Go on"));
    expect(await stepsOf(HEADER, messages, messages)).toMatchObject(ids.map((id) => ({ id })));
  });

  test("readTranscript gives its hook events", async () => {
    const events: HookEvent[] = [];
    for await (const each of readTranscript(jsonl(rows))) events.push(each);
    expect(events.filter(({ hook_event_name }) => hook_event_name !== "PreToolUse")).toMatchObject([
      { hook_event_name: "SessionStart", session_id: "s" },
      { hook_event_name: "UserPromptSubmit", prompt: "Build" },
      { tool_name: "Bash", tool_response: "no", exit_code: 2 },
      { tool_name: "Read", exit_code: 1 },
      { hook_event_name: "Stop", last_assistant_message: "Done." },
    ]);
  });
});

test("plain steps get ids that are the same on each reading", async () => {
  const step = { role: "tool", name: "Bash", input: { command: "make" }, output: "no", error: true };
  const rows = [{ role: "user", text: "Build" }, step, step, { ...step, output: "[rejected by the user]" }];
  const steps = await stepsOf(rows);
  expect(steps).toMatchObject(rows.slice(0, 3));
  expect(await stepsOf(rows)).toEqual(steps);
});

test("damaged lines cost a bounded number of diagnostics, which quote nothing", async () => {
  const { steps, diagnostics } = await read(`\n[1]\n${"secret\n".repeat(99)}${jsonl([user("Build")])}`);
  expect(steps).toMatchObject([{ text: "Build" }]);
  expect(diagnostics).toHaveLength(21);
  expect(diagnostics[0]).toMatchObject({ file: "a.jsonl", line: 2, code: "invalid_line" });
  expect(diagnostics.at(-1)?.message).toContain("80 more");
  expect(JSON.stringify(diagnostics)).not.toContain("secret");
});

test("steps come before the source ends", async () => {
  function* endless() {
    for (;;) yield jsonl([user("Build")]);
  }
  expect((await readSteps(endless(), { file: "a" }).next()).value).toMatchObject({ text: "Build" });
});

describe("fuzzing", () => {
  const SAMPLES: unknown[][] = [
    [user("배포해줘", { uuid: "u", timestamp: "2026-03-01T10:00:00.000Z" }), ...bash("a", "Exit code 1\nno", true)],
    [
      { type: "session_meta", payload: { id: "s", cwd: "/shop" } },
      item({ type: "UserMessage", id: "u", content: [{ text: "Build" }] }),
      ...[call("a"), answer("a", RUNNING), call("p", { session_id: 7 }, "write_stdin"), answer("p", exited(1, "no"))],
      item({ type: "CommandExecution", id: "b", command: ["ls"], aggregated_output: "a", exit_code: 0 }),
    ],
    [HEADER, typed("u", "Build"), tool("a", "success", { output: "ok" }, "invoke_agent"), { $rewindTo: "none" }],
    [{ role: "tool", id: "a", name: "Bash", input: {}, output: "no", error: true, at: "2026-03-01" }],
  ];

  test("any value in any field gives well-formed steps", async () => {
    const changes = fc.array(fc.tuple(fc.nat(70), fc.jsonValue({ maxDepth: 2 })), { maxLength: 6 });
    const property = fc.asyncProperty(fc.constantFrom(...SAMPLES), changes, async (rows, changed) => {
      const values = new Map(changed);
      let field = 0;
      const change = (_: string, value: unknown) => (values.has(++field) ? values.get(field) : value);
      const text = rows.map((row) => JSON.stringify(row, change)).join("\n");
      await readTranscriptHeader(text);
      for await (const each of readTranscript(text))
        expect(each.hook_event_name).toMatch(
          /^(?:(?:Session|Subagent)?(?:Start|Stop|End)|UserPrompt\w+|(?:Pre|Post)ToolUse)$/,
        );
      for (const step of (await read(text)).steps) {
        const texts = step.role === "tool" ? [step.id, step.name, step.output] : [step.text];
        for (const each of texts) expect(each).toBeTypeOf("string");
        if (step.at !== undefined) expect(Date.parse(step.at)).not.toBeNaN();
      }
    });
    await fc.assert(property, { seed: 15, numRuns: 1000 });
  });

  test("a torn line anywhere, in any chunks, costs one diagnostic and no step", async () => {
    const inputs = [fc.constantFrom(...SAMPLES), fc.nat(), fc.nat(), fc.integer({ min: 2, max: 90 })] as const;
    const property = fc.asyncProperty(...inputs, async (rows, place, cut, size) => {
      const lines = rows.map((row) => JSON.stringify(row));
      const index = place % lines.length;
      const whole = lines[index] ?? "";
      lines.splice(index, 0, whole.slice(0, 1 + (cut % (whole.length - 1))));
      const bytes = Buffer.from(lines.join("\r\n"));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
        bytes.subarray(i * size, (i + 1) * size),
      );
      expect(await read(chunks)).toMatchObject({ steps: await stepsOf(rows), diagnostics: [{ line: index + 1 }] });
    });
    await fc.assert(property, { seed: 15, numRuns: 150 });
  });
});
