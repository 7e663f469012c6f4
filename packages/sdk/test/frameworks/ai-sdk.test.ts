import { createMem } from "@mem/sdk";
import { memoryTools, withMemory } from "@mem/sdk/ai-sdk";
import * as six from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as seven from "ai-7";
import { MockLanguageModelV4 } from "ai-7/test";
import { describe, expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { inMemory } from "../support.js";
import { BRIEFING, expectOnlyAppends, LESSON, ON_CALL, ON_PROMPT, referencesIn, shop, timesIn } from "./support.js";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const bash = (command) => ({ toolName: "bash", input: { command } });

describe.each([
  ["6", six, MockLanguageModelV3],
  ["7", seven, MockLanguageModelV4],
])("AI SDK %s", (_, ai, Mock) => {
  /** Each move is a reply, a tool call or an error. */
  function scripted(...moves) {
    const prompts = [];
    function next({ prompt }) {
      prompts.push(structuredClone(prompt));
      const move = moves.shift() ?? "Done.";
      if (move instanceof Error) throw move;
      const part =
        typeof move === "string"
          ? { type: "text", text: move }
          : { type: "tool-call", toolCallId: `call-${prompts.length}`, ...move, input: JSON.stringify(move.input) };
      return { part, end: { usage, finishReason: { unified: part.type === "text" ? "stop" : "tool-calls" } } };
    }
    const model = new Mock({
      async doGenerate(call) {
        const { part, end } = next(call);
        return { content: [part], warnings: [], ...end };
      },
      async doStream(call) {
        const { part, end } = next(call);
        const deltas = [...(part.text ?? "")].map((delta) => ({ type: "text-delta", id: "t", delta }));
        const parts = part.text ? [{ type: "text-start", id: "t" }, ...deltas, { type: "text-end", id: "t" }] : [part];
        return {
          stream: ai.simulateReadableStream({ chunks: [...parts, { type: "finish", ...end }], chunkDelayInMs: null }),
        };
      },
    });
    return { model, prompts };
  }
  const toolsOf = (execute) => ({ bash: ai.tool({ inputSchema: z.object({ command: z.string() }), execute }) });
  const stopWhen = ai.stepCountIs(10);
  const saidIn = (result) => result.responseMessages ?? result.response.messages;

  describe.each([
    ["generateText", (settings) => (prompt) => ai.generateText({ ...settings, prompt })],
    ["streamText", (settings) => (prompt) => ai.streamText({ ...settings, prompt }).text],
    ["an agent", (settings) => (prompt) => new ai.ToolLoopAgent(settings).generate({ prompt })],
  ])("%s", (_, start) => {
    test("errs in one run and is warned in the next", async () => {
      const { mem, shell } = await shop();
      const { model, prompts } = scripted(bash("python seed.py"), bash("python3 seed.py"));
      const run = start(withMemory(mem, { model, tools: toolsOf(shell), stopWhen }));
      await run("Seed the shop");
      await run("Seed the shop");
      expect(prompts.map((prompt) => timesIn(prompt, LESSON))).toEqual([0, 0, 0, 1]);
    });

    test("is briefed, advised and blocked, each once, and its citation counts", async () => {
      const { mem, shell, ran } = await shop();
      const moves = [bash("make clean"), bash("pnpm add zod"), bash("ls"), `Done. [memory:${ON_CALL}]`];
      const { model, prompts } = scripted(...moves);
      await start(withMemory(mem, { model, tools: toolsOf(shell), stopWhen }))("Prepare the release");
      expect(ran).toEqual(["pnpm add zod", "ls"]);
      const counts = (text) => prompts.map((prompt) => timesIn(prompt, text));
      expect([BRIEFING, ON_PROMPT, "was blocked", ON_CALL].map(counts)).toEqual([
        [1, 1, 1, 1],
        [1, 1, 1, 1],
        [0, 1, 1, 1],
        [0, 0, 1, 1],
      ]);
      expectOnlyAppends(prompts);
      expect(await referencesIn(mem)).toEqual([["pin-new-packages", 1]]);
    });
  });

  test.each([[{}], [{ id: "chat" }]])("a chat of several requests is one conversation, with %j", async (options) => {
    const { mem, shell } = await shop();
    const { model, prompts } = scripted(bash("pnpm add zod"), "Added.", "Released.", "Bye.");
    const messages = [];
    for (const content of ["Add zod", "Now the release", "Thanks"]) {
      messages.push({ role: "user", content });
      const settings = withMemory(mem, { model, tools: toolsOf(shell), stopWhen, system: "Be brief" }, options);
      messages.push(...saidIn(await ai.generateText({ ...settings, messages })));
    }
    expectOnlyAppends(prompts);
    expect(prompts[0][0]).toEqual({ role: "system", content: "Be brief" });
    expect([BRIEFING, ON_PROMPT, ON_CALL].map((text) => timesIn(prompts.at(-1), text))).toEqual([1, 1, 1]);
    expect(JSON.stringify(messages)).not.toContain("mem-context");
    expect(messages[2].content[0].output).toEqual({ type: "json", value: { exitCode: 0, output: "ok" } });
  });

  test("briefs again when the message with the briefing is dropped", async () => {
    const { mem } = await shop();
    const { model, prompts } = scripted("One.", "Two.");
    const settings = withMemory(mem, { model });
    await ai.generateText({ ...settings, prompt: "First" });
    const messages = [
      { role: "user", content: "A summary" },
      { role: "assistant", content: "One." },
      { role: "user", content: "Second" },
    ];
    await ai.generateText({ ...withMemory(mem, { model }, { id: "a" }), prompt: "First" });
    await ai.generateText({ ...withMemory(mem, { model }, { id: "a" }), messages });
    expect(prompts.map((prompt) => timesIn(prompt, BRIEFING))).toEqual([1, 1, 1]);
  });

  test("runs at once on one agent do not hear each other's advice", async () => {
    const { mem, shell } = await shop();
    const last = {};
    const model = new Mock({
      async doGenerate({ prompt }) {
        const command = prompt[0].content[0].text;
        last[command] = prompt;
        const call = { type: "tool-call", toolCallId: "call_0", toolName: "bash", input: JSON.stringify({ command }) };
        return {
          content: prompt.length === 1 ? [call] : [],
          usage,
          warnings: [],
          finishReason: { unified: prompt.length === 1 ? "tool-calls" : "stop" },
        };
      },
    });
    const agent = new ai.ToolLoopAgent(withMemory(mem, { model, tools: toolsOf(shell) }));
    await Promise.all(["pnpm add zod", "ls"].map((prompt) => agent.generate({ prompt })));
    expect([timesIn(last["pnpm add zod"], ON_CALL), timesIn(last.ls, ON_CALL)]).toEqual([1, 0]);
  });

  test("a tool that streams still does, and one that throws teaches", async () => {
    const { mem } = await shop();
    const tools = toolsOf(async function* ({ command }) {
      yield "started";
      if (command.startsWith("python ")) throw new Error("bash: python: command not found");
      yield "ended";
    });
    const { model } = scripted(bash("make clean"), bash("python a.py"), bash("python3 a.py"));
    const outputs = [];
    for await (const part of ai.streamText({ ...withMemory(mem, { model, tools }), stopWhen, prompt: "Go" }).fullStream)
      if (part.type === "tool-result") outputs.push(part.output);
    expect(outputs).toEqual(["started", "started", "ended", "ended"]);
    expect(await mem.list()).toContainEqual(expect.objectContaining({ title: LESSON }));
  });

  test("the user is told when blocks cannot be checked", async () => {
    const { storage } = inMemory();
    const mem = createMem({ storage: { ...storage, list: () => Promise.reject(new Error("no connection")) } });
    const notices = [];
    const settings = withMemory(mem, { model: scripted().model }, { onNotice: (notice) => notices.push(notice) });
    await ai.generateText({ ...settings, prompt: "Go" });
    expect(notices.join()).toContain("no connection");
  });

  test("takes a model's name, and the model that prepareStep chooses", async () => {
    const { mem, shell } = await shop();
    const [first, second] = [scripted(bash("ls")), scripted()];
    globalThis.AI_SDK_DEFAULT_PROVIDER = { languageModel: () => first.model };
    onTestFinished(() => delete globalThis.AI_SDK_DEFAULT_PROVIDER);
    const prepareStep = ({ stepNumber, model }) => ({ model: stepNumber === 0 ? model : second.model });
    await ai.generateText(
      withMemory(mem, { model: "a/b", tools: toolsOf(shell), stopWhen, prepareStep, prompt: "Go" }),
    );
    expect([first, second].map(({ prompts }) => timesIn(prompts, BRIEFING))).toEqual([1, 1]);
  });

  test("a request that is tried again stays in its conversation", async () => {
    const { mem } = inMemory();
    const busy = new ai.APICallError({
      message: "busy",
      url: "",
      isRetryable: true,
      responseHeaders: { "retry-after-ms": "1" },
    });
    const { model, prompts } = scripted(busy);
    await ai.generateText({ ...withMemory(mem, { model }), prompt: "From now on, always use tabs for indentation." });
    expect(prompts).toHaveLength(2);
    expect([...(await mem.list()), ...(await mem.inbox())].map(({ evidence }) => evidence.length)).toEqual([1]);
  });

  test("the model remembers, recalls and forgets, but cannot remove a block", async () => {
    const { mem } = await shop();
    const { model } = scripted(
      { toolName: "remember", input: { title: "Seed before testing", when: { runs: ["pnpm test"] } } },
      { toolName: "recall", input: { query: "seed" } },
      { toolName: "forget", input: { memory: "Seed before testing" } },
      { toolName: "forget", input: { memory: "never-run-make-clean" } },
      { toolName: "remember", input: { title: "Always run `make clean`", resolve: "replace" } },
    );
    const { steps } = await ai.generateText({
      ...withMemory(mem, { model, tools: memoryTools(mem) }),
      stopWhen,
      prompt: "Go",
    });
    expect(steps.flatMap(({ toolResults }) => toolResults.map(({ output }) => JSON.parse(output)))).toMatchObject([
      { status: "created", arrives: expect.stringContaining("pnpm test") },
      [{ title: "Seed before testing" }],
      { status: "forgotten" },
      { code: "scope_readonly" },
      { code: "scope_readonly" },
    ]);
  });

  test("mem.learn reads saved messages, once, and takes no blocked call for a mistake", async () => {
    const { mem, shell } = await shop();
    const { model } = scripted(bash("make clean"), bash("make distclean"), bash("python a.py"), bash("python3 a.py"));
    const result = await ai.generateText({
      ...withMemory(mem, { model, tools: toolsOf(shell) }),
      stopWhen,
      prompt: "Go",
    });
    const messages = JSON.parse(JSON.stringify([{ role: "user", content: "Go" }, ...saidIn(result)]));
    const other = inMemory().mem;
    expect(await other.learn({ messages })).toMatchObject({ lessons: [{ title: LESSON, isNew: true }] });
    expect(await other.learn({ messages })).toMatchObject({ conversations: { found: 1, read: 0 } });
    const grown = [...messages, { role: "user", content: "Thanks" }];
    expect(await other.learn({ messages: grown })).toMatchObject({ lessons: [{ conversations: 1, isNew: false }] });
  });
});

test("mem.learn reads the messages of a chat's user interface, and refuses what is no conversation", async () => {
  const { mem } = inMemory({}, { tools: { sandbox: "shell" } });
  const call = (toolCallId, command, rest) => ({ type: "tool-sandbox", toolCallId, input: { command }, ...rest });
  const parts = [
    call("1", "python a.py", { state: "output-error", errorText: "bash: python: command not found" }),
    call("2", "python3 a.py", { state: "output-available", output: "ok" }),
  ];
  const messages = [
    { id: "u", role: "user", parts: [{ type: "text", text: "Go" }] },
    { id: "a", role: "assistant", parts },
  ];
  await mem.learn({ messages, id: "chat" });
  expect(await mem.list()).toMatchObject([{ title: LESSON, evidence: [{ conversation: "chat", id: "1" }] }]);
  for (const wrong of ["chat.json", [{ hello: 1 }], [messages]])
    await expect(mem.learn({ messages: wrong })).rejects.toMatchObject({ code: "invalid_argument" });
});
