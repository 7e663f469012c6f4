import { memoryTools, withMemory } from "@mem/sdk/openai-agents";
import {
  Agent,
  applyPatchTool,
  MemorySession,
  Runner,
  RunState,
  run,
  setTracingDisabled,
  shellTool,
  tool,
} from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { inMemory } from "../support.js";
import { BRIEFING, expectOnlyAppends, LESSON, ON_CALL, ON_PROMPT, referencesIn, shop, timesIn } from "./support.js";

// Traces would be sent to OpenAI.
setTracingDisabled(true);

let calls = 0;
const call = (name, input) => functionCall(name, input, { callId: `call-${++calls}` });
const bash = (command) => call("bash", { command });
const scripted = (...moves) =>
  new ScriptedModel(moves.map((move) => [typeof move === "string" ? assistantMessage(move) : move]));
const inputsOf = (model) => model.calls.map(({ request }) => request.input);
const bashTool = (execute, more = {}) =>
  tool({
    name: "bash",
    description: "Runs a command",
    parameters: z.object({ command: z.string() }),
    execute,
    ...more,
  });
const coder = (model, tools, more = {}) =>
  new Agent({ name: "coder", instructions: "Be brief", model, tools, ...more });

describe.each([
  ["run", (mem) => withMemory(mem, run)],
  ["a Runner", (mem) => withMemory(mem, new Runner())],
  ["a stream", (mem) => async (agent, input) => (await withMemory(mem, run)(agent, input, { stream: true })).completed],
])("%s", (_, start) => {
  test("errs in one run and is warned in the next", async () => {
    const { mem, shell } = await shop();
    const model = scripted(bash("python seed.py"), bash("python3 seed.py"), "Done.", "Done.");
    const [agent, follow] = [coder(model, [bashTool(shell)]), start(mem)];
    await follow(agent, "Seed the shop");
    await follow(agent, "Seed the shop");
    expect(inputsOf(model).map((input) => timesIn(input, LESSON))).toEqual([0, 0, 0, 1]);
  });

  test("is briefed, advised and blocked, each once, and its citation counts", async () => {
    const { mem, shell, ran } = await shop();
    const model = scripted(bash("make clean"), bash("pnpm add zod"), bash("ls"), `Done. [memory:${ON_CALL}]`);
    await start(mem)(coder(model, [bashTool(shell)]), "Prepare the release");
    expect(ran).toEqual(["pnpm add zod", "ls"]);
    const counts = (text) => inputsOf(model).map((input) => timesIn(input, text));
    expect([BRIEFING, ON_PROMPT, "was blocked", ON_CALL].map(counts)).toEqual([
      [1, 1, 1, 1],
      [1, 1, 1, 1],
      [0, 1, 1, 1],
      [0, 0, 1, 1],
    ]);
    expectOnlyAppends(inputsOf(model));
    expect(model.lastCall.request.systemInstructions).toBe("Be brief");
    expect(await referencesIn(mem)).toEqual([["pin-new-packages", 1]]);
  });
});

test.each(["history", "session"])("a chat kept in a %s is one conversation", async (kind) => {
  const { mem, shell } = await shop();
  const model = scripted(bash("pnpm add zod"), "Added.", "Released.", "Bye.");
  const [agent, session] = [coder(model, [bashTool(shell)]), new MemorySession()];
  let history = [];
  for (const content of ["Add zod", "Now the release", "Thanks"]) {
    const follow = withMemory(mem, run);
    if (kind === "session") await follow(agent, content, { session });
    else ({ history } = await follow(agent, [...history, { role: "user", content }]));
  }
  // The SDK's session drops the ids of the items that it saves.
  expectOnlyAppends(inputsOf(model).map((input) => input.map(({ id, ...item }) => item)));
  expect([BRIEFING, ON_PROMPT, ON_CALL].map((text) => timesIn(inputsOf(model).at(-1), text))).toEqual([1, 1, 1]);
});

test("where the provider keeps the history, each thing is sent once", async () => {
  const { mem, shell } = await shop();
  const model = scripted(bash("pnpm add zod"), bash("ls"), "Added.", "Released.");
  const agent = coder(model, [bashTool(shell)]);
  for (const input of ["Add zod", "Now the release"]) await withMemory(mem, run)(agent, input, { conversationId: "c" });
  expect([BRIEFING, ON_PROMPT, ON_CALL].map((text) => timesIn(inputsOf(model), text))).toEqual([1, 1, 1]);
});

test("blocks hold after a handoff, in an agent that is a tool, and for MCP, shell and patch tools", async () => {
  const { mem, shell, ran } = await shop();
  await mem.remember("Never edit the lockfile", { when: { edits: ["*.lock"] }, block: true });
  const record = async (subject) => void ran.push(subject);
  const server = {
    name: "box",
    cacheToolsList: false,
    listTools: async () => [
      {
        name: "exec",
        description: "",
        inputSchema: {
          type: "object",
          properties: { command: { type: "string" } },
          required: ["command"],
          additionalProperties: false,
        },
      },
    ],
    callTool: record,
  };
  const inner = scripted(bash("make clean"), "Inner done.");
  const model = scripted(
    call("transfer_to_builder", {}),
    bash("make clean"),
    call("exec", { command: "make clean" }),
    { type: "shell_call", callId: "s", status: "completed", action: { commands: ["ls", "make clean"] } },
    {
      type: "apply_patch_call",
      callId: "p",
      status: "completed",
      operation: { type: "update_file", path: "a.lock", diff: "+x" },
    },
    call("helper", { input: "Clean up" }),
    "Done.",
  );
  const tools = [
    bashTool(shell),
    shellTool({ shell: { run: record } }),
    applyPatchTool({ editor: { createFile: record, updateFile: record, deleteFile: record } }),
    coder(inner, [bashTool(shell)]).asTool({ toolName: "helper", toolDescription: "Helps" }),
  ];
  const builder = coder(model, tools, { name: "builder", mcpServers: [server] });
  const result = await withMemory(mem, run)(coder(model, [], { handoffs: [builder] }), "Build");
  expect([ran, timesIn(inputsOf(model).at(-1), "was blocked"), timesIn(inputsOf(inner).at(-1), "was blocked")]).toEqual(
    [[], 4, 1],
  );
  expect(timesIn(inputsOf(model).at(-1), BRIEFING)).toBe(1);
  expect(result.lastAgent).toBe(builder);
});

test("a block holds for a call that is approved in another process", async () => {
  const { mem, shell, ran } = await shop();
  const agentOf = (model) => coder(model, [bashTool(shell, { needsApproval: true })]);
  const { state } = await run(agentOf(scripted(bash("make clean"))), "Clean");
  const agent = agentOf(scripted("Done."));
  const resumed = await RunState.fromString(agent, state.toString());
  resumed.approve(resumed.getInterruptions()[0]);
  expect(JSON.stringify((await withMemory(mem, run)(agent, resumed)).history)).toContain("was blocked");
  expect(ran).toEqual([]);
});

test("one agent serves each tenant by its own rules, and a plain run by none", async () => {
  const { mem, shell, ran } = await shop();
  await mem.tenant("a").remember("Never run `make a`", { block: true });
  const agent = coder(scripted(bash("make a"), "1", bash("make a"), "2", bash("make clean"), "3"), [bashTool(shell)]);
  for (const follow of [withMemory(mem.tenant("a"), run), withMemory(mem.tenant("b"), run), run])
    await follow(agent, "Go");
  expect(ran).toEqual(["make a", "make clean"]);
});

test("the runner's own filter still runs, and the model can use mem's tools", async () => {
  const { mem } = inMemory();
  const model = scripted(call("remember", { title: "Seed before testing" }), call("recall", {}), "Done.");
  const runner = new Runner({ callModelInputFilter: ({ modelData }) => ({ ...modelData, instructions: "Filtered" }) });
  await withMemory(mem, runner)(coder(model, memoryTools(mem)), "Go");
  expect(await mem.list()).toMatchObject([{ title: "Seed before testing" }]);
  expect(model.lastCall.request.systemInstructions).toBe("Filtered");
  expect(timesIn(inputsOf(model).at(-1), "invalid_argument")).toBe(1);
});

test("mem.learn reads a run's history", async () => {
  const { shell } = await shop();
  const { history } = await run(
    coder(scripted(bash("python a.py"), bash("python3 a.py"), "Done."), [bashTool(shell)]),
    "Go",
  );
  expect(await inMemory().mem.learn({ messages: history })).toMatchObject({ lessons: [{ title: LESSON }] });
});
