import { createConfig, createInMemoryStorage, MemError, type Storage } from "@mem/core";
import { createHookHandler } from "@mem/hooks";
import { describe, expect, test } from "vitest";
import { bash, openSession, prompt, trigger } from "./support.js";

const FIELDS = "events: PreToolUse\ntrigger_pretool: Bash:git push.*--force\nenforce: block";
const BLOCK = trigger("no-force", FIELDS, "Use --force-with-lease.");
const MEMORY = (folder: string) => ({
  [`${folder}/redflag/no-publish.memory.md`]: `---\ntitle: Never publish by hand\ndescription: CI does it\ntype: redflag\nwhen: {runs: [npm publish]}\nenforce: block\n---\n`,
});
const CONFIG = ".crux/crux-memories.json";
const push = bash("git push origin --force");
const overriding = bash('git push --force # synapsys:override=no-force reason="the user asked for it"');

test("the denial says what matched, whose rule it is, what to do and whom to ask, and teaches no way round", async () => {
  const { block } = await (await openSession(BLOCK)).send(push);
  for (const part of [
    '"git push origin --force"',
    "this project's",
    "no-force.md",
    "--force-with-lease",
    "ask the user",
  ])
    expect(block).toContain(part);
  expect(block).not.toMatch(/override|synapsys:/i);
});

describe("a mistake in the config", () => {
  test.each([
    ['{"router": {"strategy": "learn"}}', "router.strategy"],
    ['{"hooks": {"blocking": "maybe"}}', "hooks.blocking"],
    ['{"flags": [{"enableMemories": "ture"}], "hooks": []}', "enableMemories"],
    ["{ nope", CONFIG],
    ["[]", "an object"],
  ])("%s lifts no block, and the user hears of it once in each conversation", async (config, cause) => {
    const { handle } = await openSession({ ...BLOCK, ...MEMORY("memories"), [CONFIG]: config });
    const first = await handle(push);
    expect(first.block).toBeDefined();
    expect(first.reply?.systemMessage).toContain(cause);
    expect(await handle(bash("npm publish"))).toMatchObject({ fired: ["no-publish"], block: expect.any(String) });
    expect((await handle(bash("ls"))).reply).toBeUndefined();
    expect((await handle({ ...prompt("hello"), session_id: "two" })).notice).toContain(cause);
  });

  test("costs only its own value, and a file that is past reading gives way to the last good one", async () => {
    const settings = (more: object) => JSON.stringify({ cruxMemories: { storage: { memoriesDir: "notes" }, ...more } });
    const { handle, write } = await openSession({ ...MEMORY("notes"), [CONFIG]: settings({ sizeUnit: "pages" }) });
    expect((await handle(bash("npm publish"))).block).toBeDefined();
    await write({ [CONFIG]: `<<<<<<< HEAD\n${settings({})}` });
    expect((await handle(bash("npm publish"))).block).toBeDefined();
  });
});

test.each([
  ["an invalid pattern", trigger("bad", FIELDS.replace(".*", "("))],
  ["a misspelt value", trigger("bad", FIELDS.replace("block", "blok"))],
  ["a misspelt field", trigger("bad", FIELDS.replace("pretool", "pretol"))],
  ["no tool event", trigger("bad", FIELDS.replace("PreToolUse", "Stop"))],
  ["a field that is not acted on", trigger("bad", `${FIELDS}\ndomain: git`)],
  ["unclosed front matter", { "memories/redflag/bad.memory.md": "---\ntitle: No\nenforce: block\n" }],
])("a block with %s is named to the user, and broken advice is not", async (_, files) => {
  const { handle } = await openSession({
    ...files,
    ...trigger("advice", "events: PreToolUse\ntrigger_pretool: Bash:("),
  });
  const { notice } = await handle(bash("ls"));
  expect(notice).toMatch(/bad(\.memory)?\.md/);
  expect(notice).not.toContain("advice.md");
  expect((await handle(bash("ls"))).notice).toBeUndefined();
});

describe.each([
  ["a lost server", () => new MemError("storage_unavailable", "The server is down.")],
  ["a plain error", () => new Error("The server is down.")],
])("in an outage from %s", (_, error) => {
  async function flaky(options = {}) {
    const config = JSON.stringify({ cruxMemories: { storage: { memoriesDir: "notes" } } });
    const { storage: real, write } = await openSession({ ...BLOCK, ...MEMORY("notes"), [CONFIG]: config });
    const line = { isDown: false };
    const call =
      (name: string) =>
      (...args: unknown[]) =>
        line.isDown ? Promise.reject(error()) : real[name](...args);
    const storage = Object.fromEntries(["read", "list", "update", "append", "move"].map((name) => [name, call(name)]));
    return { ...(await openSession({}, { ...options, storage: storage as unknown as Storage })), line, write };
  }

  test("a warm handler keeps its last good rules, and says so once", async () => {
    const { handle, line, write } = await flaky();
    await handle(bash("ls"));
    line.isDown = true;
    expect(await handle(push)).toMatchObject({ fired: ["no-force"], notice: expect.stringContaining("read last") });
    expect((await handle(bash("npm publish"))).block).toBeDefined();
    expect((await handle(bash("ls"))).reply).toBeUndefined();
    line.isDown = false;
    await write({ ".workflow/synapsys/no-force.md": undefined });
    expect(await handle(push)).toMatchObject({ reply: undefined, faults: [] });
  });

  test.each([true, false])("it is not taken for a mistake in the config (warm: %s)", async (isWarm) => {
    const { handle, line } = await flaky();
    if (isWarm) await handle(bash("ls"));
    line.isDown = true;
    expect((await handle(bash("ls"))).notice).toMatch(/^mem cannot [^\n]*The server is down\.$/);
  });

  test.each([["block"], [({ message }) => (message.includes("down") ? "block" : "allow")]])(
    "onFault can refuse every call instead",
    async (onFault) => {
      const { handle, line } = await flaky({ onFault });
      expect((await handle(bash("ls"))).block).toBeUndefined();
      line.isDown = true;
      expect((await handle(bash("ls"))).block).toContain("The server is down.");
      expect((await handle(prompt("hello"))).block).toBeUndefined();
    },
  );
});

describe("an override", () => {
  test("lets the call through, and the user is told each time", async () => {
    const { send } = await openSession(BLOCK);
    for (const _ of [1, 2])
      expect((await send(overriding)).reply).toEqual({
        hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext: expect.any(String) },
        systemMessage: expect.stringContaining("the user asked for it"),
      });
  });

  test("can be turned off, or made to ask", async () => {
    const settled = async (overrides, host?) =>
      (await openSession(BLOCK, { config: createConfig({ hooks: { overrides } }), host })).send(overriding);
    expect((await settled("off")).block).toBeDefined();
    expect((await settled("ask")).reply).toMatchObject({ hookSpecificOutput: { permissionDecision: "ask" } });
    expect((await settled("ask", "codex")).block).toBeDefined();
  });

  test("is put to onOverride", async () => {
    const seen = [];
    const onOverride = async (override) => (seen.push(override) === 1 ? ("allow" as const) : ("block" as const));
    const { send } = await openSession(BLOCK, { onOverride });
    expect([(await send(overriding)).block, (await send(overriding)).block]).toEqual([undefined, expect.any(String)]);
    expect(seen[0]).toEqual({ slug: "no-force", title: "About no-force", reason: "the user asked for it" });
    expect(() => createHookHandler({ storage: createInMemoryStorage(), onOverride: "deny" as never })).toThrow(
      "onOverride",
    );
  });
});

test("two stores that share a cache are never served each other's memories", async () => {
  const cache = createInMemoryStorage();
  const open = (body: string) => openSession(trigger("no-force", FIELDS, body), { cache });
  const [first, second] = [await open("Of the first."), await open("Of the other.")];
  for (const _ of [1, 2]) {
    expect((await first.send(push)).block).toContain("Of the first.");
    expect((await second.send(push)).block).toContain("Of the other.");
  }
});
