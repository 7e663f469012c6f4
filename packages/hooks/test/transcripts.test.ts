import { type HookEvent, readTranscript, type TranscriptSource, toHookEvents, toHostReply } from "@mem/hooks";
import fc from "fast-check";
import { expect, test } from "vitest";

async function eventsOf(source: TranscriptSource) {
  const events: HookEvent[] = [];
  for await (const event of readTranscript(source)) events.push(event);
  return events;
}

const usage = { input_tokens: 10, cache_read_input_tokens: 900, output_tokens: 5 };
const ROWS = [
  { type: "user", message: { content: "배포해줘" } },
  { type: "user", isMeta: true, message: { content: "injected" } },
  { type: "assistant", message: { id: "m", usage, content: [{ type: "text", text: "On it." }] } },
  {
    type: "assistant",
    message: { id: "m", usage, content: [{ type: "tool_use", id: "t", name: "Bash", input: { command: "x" } }] },
  },
  {
    type: "user",
    message: { content: [{ type: "tool_result", tool_use_id: "t", is_error: true, content: "Exit code 3\nno" }] },
  },
];
const TEXT = ROWS.map((row) => JSON.stringify(row)).join("\n");

test("a Claude Code turn becomes its hook events, with usage counted once for each message", async () => {
  expect(await eventsOf(TEXT)).toMatchObject([
    { hook_event_name: "SessionStart" },
    { hook_event_name: "UserPromptSubmit", prompt: "배포해줘" },
    { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "x" } },
    { hook_event_name: "PostToolUse", tool_name: "Bash", exit_code: 3 },
    { hook_event_name: "Stop", last_assistant_message: "On it.", tokens_used: 15 },
  ]);
});

test("a BOM, UTF-16, CRLF, torn lines and any chunking give the same events", async () => {
  const expected = await eventsOf(TEXT);
  const messy = `\uFEFF${TEXT.replaceAll("\n", '\r\n{"type":"user","mess\r\n\r\n[1]\r\n')}`;
  expect(await eventsOf(messy)).toEqual(expected);
  const property = fc.asyncProperty(
    fc.constantFrom("utf8", "utf16le"),
    fc.integer({ min: 2, max: 90 }),
    async (encoding, size) => {
      const bytes = Buffer.from(messy, encoding);
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
        bytes.subarray(i * size, (i + 1) * size),
      );
      expect(await eventsOf(chunks)).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 40 });
});

test("it streams: the first events come before the source ends", async () => {
  function* endless() {
    for (;;) yield `${TEXT}\n`;
  }
  const reader = readTranscript(endless());
  await reader.next();
  expect((await reader.next()).value).toMatchObject({ prompt: "배포해줘" });
});

test("older Codex rows are read too", async () => {
  const output = JSON.stringify({ output: "no", metadata: { exit_code: 2 } });
  const rows = [
    { type: "event_msg", payload: { type: "user_message", message: "hi" } },
    {
      type: "response_item",
      payload: { type: "function_call", name: "shell", call_id: "c", arguments: '{"command":["bash","-lc","ls x"]}' },
    },
    { type: "response_item", payload: { type: "function_call_output", call_id: "c", output } },
  ];
  expect((await eventsOf(rows.map((row) => `${JSON.stringify(row)}\n`))).slice(1, 4)).toMatchObject([
    { prompt: "hi" },
    { tool_name: "Bash", tool_input: { command: "ls x" } },
    { tool_response: "no", exit_code: 2 },
  ]);
});

test("no row crashes the reader", async () => {
  const words =
    "user assistant event_msg response_item item_completed function_call tool_use tool_result CommandExecution token_count";
  const keys = "message payload content item input arguments output info usage command name text";
  const { row } = fc.letrec((tie) => ({
    row: fc
      .tuple(
        fc.constantFrom(...words.split(" ")),
        fc.dictionary(fc.constantFrom(...keys.split(" ")), tie("value"), { maxKeys: 3 }),
      )
      .map(([type, rest]) => ({ type, ...rest })),
    value: fc.oneof({ maxDepth: 3 }, fc.jsonValue({ maxDepth: 1 }), tie("row"), fc.array(tie("row"), { maxLength: 2 })),
  }));
  const property = fc.asyncProperty(fc.array(row, { maxLength: 6 }), async (rows) => {
    for (const event of await eventsOf(rows.map((each) => `${JSON.stringify(each)}\n`)))
      expect(event.hook_event_name).toMatch(
        /^(?:(?:Session|Subagent)?(?:Start|Stop|End)|UserPrompt\w+|(?:Pre|Post)ToolUse)$/,
      );
  });
  await fc.assert(property, { seed: 8, numRuns: 200 });
});

test("a patch reads back as the files that it adds", () => {
  const files = fc.array(
    fc.tuple(fc.stringMatching(/^[a-z][a-z /]{0,8}\.ts$/), fc.array(fc.string(), { minLength: 1 })),
    { minLength: 1 },
  );
  const property = fc.property(files, (added) => {
    const parts = added.flatMap(([path, lines]) => [`*** Add File: ${path}`, ...lines.map((line) => `+${line}`)]);
    const command = ["*** Begin Patch", ...parts, "*** End Patch"].join("\n");
    const payload = { hook_event_name: "PreToolUse", tool_name: "apply_patch", tool_input: { command } };
    expect(toHookEvents({ host: "codex", payload }).map(({ tool_input }) => tool_input)).toEqual(
      added.map(([file_path, lines]) => ({ file_path, content: lines.join("\n") })),
    );
  });
  fc.assert(property, { seed: 8, numRuns: 100 });
});

test("a reply leaves out what the host would drop or take as an order", () => {
  const said = { text: "advice", block: "no" };
  for (const hook_event_name of ["SessionEnd", "SubagentStop"]) {
    expect(toHostReply({ host: "claude", payload: { hook_event_name }, ...said })).toBeUndefined();
  }
  expect(toHostReply({ host: "gemini", payload: { hook_event_name: "AfterTool" }, block: "no" })).toBeUndefined();
  expect(() => toHookEvents({ host: "gemini", payload: { hook_event_name: "PreToolUse" } })).toThrow(/--host/);
});
