import { createConfig, createInMemoryStorage, createMemoryStore, MemError, type Storage } from "@mem/core";
import { createHookHandler } from "@mem/hooks";
import { readActivity, readFaults, writeUserSettings } from "@mem/hooks/internal";
import { createReferenceTracker } from "@mem/refs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bash, before, ON_PUSH, openSession, prompt, ran, stop, trigger } from "./support.js";

const ADVICE = trigger("lease", ON_PUSH);
const BLOCK = trigger("no-force", "events: PreToolUse\ntrigger_pretool: Bash:git push.*--force\nenforce: block");
const compaction = { hook_event_name: "SessionStart", source: "compact" };
const context = (hookEventName: string, text: string) => ({
  hookSpecificOutput: { hookEventName, additionalContext: expect.stringContaining(text) },
});

describe("each host's own channel", () => {
  test.each(["claude", "codex"] as const)("%s: advice is context, and only a block decides", async (host) => {
    const { send } = await openSession({ ...ADVICE, ...BLOCK }, { host });
    expect((await send(bash("ls"))).reply).toBeUndefined();
    expect((await send(bash("git push --force"))).reply).toEqual({
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: "deny",
        permissionDecisionReason: expect.stringContaining("Body of no-force."),
      },
    });
    expect((await send(bash("git push"))).reply).toEqual(context("PreToolUse", "Body of lease."));
  });

  test("gemini: advice waits for the tool's result", async () => {
    const { send } = await openSession({ ...ADVICE, ...BLOCK }, { host: "gemini" });
    const call = (hook_event_name: string, command: string) =>
      send({ hook_event_name, tool_name: "run_shell_command", tool_input: { command } });
    expect((await call("BeforeTool", "git push")).reply).toBeUndefined();
    expect((await call("AfterTool", "git push")).reply).toEqual(context("AfterTool", "Body of lease."));
    expect((await call("BeforeTool", "git push --force")).reply).toEqual({
      decision: "deny",
      reason: expect.any(String),
    });
    expect((await call("AfterTool", "git push --force")).block).toBeUndefined();
  });

  test("cursor: always JSON, never an allow, and Stop text waits for the stop event", async () => {
    const onStop = trigger("prove", "events: Stop\ntrigger_stop_response: should work");
    const { send } = await openSession({ ...ADVICE, ...BLOCK, ...onStop }, { host: "cursor" });
    const call = (hook_event_name: string, command: string) =>
      send({ hook_event_name, tool_name: "Shell", tool_input: { command } });
    expect((await call("preToolUse", "git push")).reply).toEqual({});
    expect((await call("postToolUse", "git push")).reply).toEqual({
      additional_context: expect.stringContaining("of lease"),
    });
    expect((await call("preToolUse", "git push --force")).reply).toMatchObject({ permission: "deny" });
    expect((await send({ hook_event_name: "afterAgentResponse", text: "It should work." })).reply).toEqual({});
    const end = { hook_event_name: "stop", status: "completed", loop_count: 0 };
    expect((await send(end)).reply).toEqual({ followup_message: expect.stringContaining("Body of prove.") });
    expect((await send(end)).reply).toEqual({});
  });

  test("Cursor running Claude Code's hooks is answered once", async () => {
    const { send, write } = await openSession(BLOCK, { host: "claude" });
    const payload = {
      ...before("Shell", { command: "git push --force" }),
      hook_event_name: "preToolUse",
      cursor_version: "3",
    };
    expect((await send(payload)).reply).toMatchObject({ permission: "deny" });
    await write({ ".cursor/hooks.json": '{"hooks":{"stop":[{"command":"node mem-hook.cjs --host cursor"}]}}' });
    expect((await send(payload)).reply).toEqual({});
  });

  test("a patch is judged file by file", async () => {
    const rule = trigger("ui", "events: PreToolUse\ntrigger_pretool: Edit:\\.tsx$\ntrigger_pretool_content: <button");
    const { send } = await openSession(rule, { host: "codex" });
    const patch = (tsx: string, md: string) =>
      before("apply_patch", {
        command: `*** Begin Patch\n*** Update File: a.tsx\n+${tsx}\n*** Add File: b.md\n+${md}\n*** End Patch`,
      });
    expect((await send(patch("<div>", "<button>"))).fired).toEqual([]);
    expect((await send(patch("<button>", "text"))).fired).toEqual(["ui"]);
  });

  test("a failed command reaches an exit trigger under the host's own event name", async () => {
    const { send } = await openSession(trigger("red", "events: PostToolUse\ntrigger_posttool_exit: nonzero"));
    expect((await send(ran("npm test"))).reply).toBeUndefined();
    expect((await send(ran("npm test", "1 failed"))).reply).toEqual(context("PostToolUseFailure", "Body of red."));
  });
});

describe("delivery", () => {
  test("in full once, and once more after a compaction", async () => {
    const { send } = await openSession(ADVICE);
    const full = [];
    for (const payload of [prompt("push"), prompt("push"), prompt("push"), compaction, prompt("push")]) {
      full.push((await send(payload)).text?.includes("Body of lease.") ?? false);
    }
    expect(full).toEqual([true, false, false, false, true]);
  });

  test("another session and a subagent each get their own copy", async () => {
    const { send } = await openSession({
      ...ADVICE,
      ...trigger("rules", "events: SessionStart\ntrigger_session: true"),
    });
    for (const who of [{}, { session_id: "two" }, { agent_id: "a1" }]) {
      expect((await send({ ...bash("git push"), ...who })).text).toContain("Body of lease.");
    }
    expect((await send({ hook_event_name: "SubagentStart", agent_id: "a2" })).reply).toEqual(
      context("SubagentStart", "of rules"),
    );
  });

  test("a subagent's task is a prompt, and a task notification is not", async () => {
    const { send } = await openSession(ADVICE);
    expect((await send(prompt("<task-notification>push</task-notification>"))).fired).toEqual([]);
    expect((await send(before("Agent", { prompt: "push the branch" }))).fired).toEqual(["lease"]);
  });

  test.each([
    ["claude", "word ", (text: string) => text.length],
    ["codex", "단어 ", (text: string) => Buffer.byteLength(text)],
  ] as const)("thirty long memories stay within %s's cap, whole", async (host, word, sizeOf) => {
    const files = Array.from({ length: 30 }, (_, i) => trigger(`m${i}`, ON_PUSH, `${word.repeat(200)}END`));
    const { send } = await openSession(Object.assign({}, ...files), { host });
    const { text = "", fired } = await send(prompt("push"));
    expect(sizeOf(text)).toBeLessThanOrEqual(10_000);
    expect(sizeOf(text)).toBeGreaterThan(7000);
    expect(text.match(/END\n<\/memory>/g)).toHaveLength(fired.length);
    expect(text).toContain(`${30 - fired.length} more matching memories`);
  });

  test("an edited, added or deleted memory, and an edited config, count on the next event", async () => {
    const { send, write } = await openSession(BLOCK);
    expect((await send(bash("git push --force"))).block).toBeDefined();
    await write({ ".crux/crux-memories.json": '{ "hooks": { "blocking": false } }' });
    expect(await send(bash("git push --force"))).toMatchObject({ text: expect.stringContaining("of no-force") });
    await write({ ...ADVICE, ".workflow/synapsys/no-force.md": undefined });
    expect((await send(bash("git push --force"))).fired).toEqual(["lease"]);
    await write(trigger("lease", ON_PUSH.replace("git push", "git pull")));
    expect((await send(bash("git push --force"))).fired).toEqual([]);
  });

  test.each(["enabled", "triggers"])("hooks.%s switches memories off", async (key) => {
    const { send } = await openSession(BLOCK, { config: createConfig({ hooks: { [key]: false } }) });
    expect((await send(bash("git push --force"))).reply).toBeUndefined();
  });

  test("an override passes, and is logged with its reason masked", async () => {
    const { send, state } = await openSession(BLOCK);
    await send(bash("git push --force"));
    const reason = "the user asked, with DEPLOY_TOKEN=k8Jq2mZx91LpQw7v";
    expect(
      (await send(bash(`git push --force # synapsys:override=no-force reason="${reason}"`))).block,
    ).toBeUndefined();
    const { triggers, overrides } = await readActivity({ state, mainRoot: "" });
    expect(triggers).toMatchObject([{ name: "no-force", fired: 1, blocked: 1, overridden: 1 }]);
    expect(overrides).toMatchObject([{ name: "no-force", reason: expect.stringMatching(/^the user asked(?!.*k8Jq)/) }]);
  });

  test("old sessions go, and their counts stay", async () => {
    const { send, state } = await openSession(ADVICE, { now: () => new Date(Date.now() + 30 * 86_400_000) });
    await send(bash("git push"), { ...bash("git push"), session_id: "two" }, { hook_event_name: "SessionStart" });
    expect((await state.list("", { recursive: true })).filter(({ path }) => path.includes("/sessions/"))).toEqual([]);
    expect((await readActivity({ state, mainRoot: "" })).triggers).toMatchObject([{ name: "lease", fired: 2 }]);
  });
});

describe("Stop", () => {
  test("never loops", async () => {
    const { send } = await openSession(trigger("retro", "events: Stop\nfire_mode: always"), { host: "codex" });
    expect((await send(stop("Done.", true))).reply).toBeUndefined();
    expect((await send(stop())).reply).toEqual({ decision: "block", reason: expect.stringContaining("of retro") });
    expect((await send(stop())).reply).toBeUndefined();
    expect((await send(compaction, stop())).reply).toBeUndefined();
  });

  test("a memory with tool specs waits for such a call, also from a subagent", async () => {
    const { send } = await openSession(trigger("watch-ci", "events: Stop\ntrigger_pretool: Bash:git push"));
    expect((await send(bash("ls"), stop())).fired).toEqual([]);
    expect((await send({ ...bash("git push"), agent_id: "a1" }, compaction, stop())).fired).toEqual(["watch-ci"]);
  });
});

describe("citations", () => {
  const TITLE = "Use [lease], not force (ever)";
  async function withLesson(config = createConfig(), transcript?: string) {
    const session = await openSession({}, { config, openTranscript: () => transcript });
    const fields = { trigger_pretool: ["Bash:git push"] };
    const { slug } = await createMemoryStore(session).create({ type: "redflag", title: TITLE, fields });
    const references = async () => (await createReferenceTracker(session).get(slug))?.references;
    return { ...session, references };
  }

  test("showing is not using, and a citation counts once for each conversation", async () => {
    const { send, references } = await withLesson();
    expect((await send(bash("git push"))).text).toContain("[memory:TITLE]");
    await send(...Array.from({ length: 20 }, () => [bash("git push"), stop()]).flat());
    expect(await references()).toBeUndefined();
    const reply = `Pushed. [memory:${TITLE}] and again [memory:${TITLE}]`;
    await send(stop(reply), stop(reply, true));
    expect(await references()).toBe(1);
    await send({ ...stop(reply), session_id: "two" });
    expect(await references()).toBe(2);
  });

  test("one made in the middle of a turn is found in the transcript", async () => {
    const rows = [
      { type: "user", message: { content: "push" } },
      { type: "assistant", message: { content: [{ type: "text", text: `Careful: [memory:${TITLE}]` }] } },
    ];
    const { send, references } = await withLesson(undefined, rows.map((row) => JSON.stringify(row)).join("\n"));
    await send({ ...stop(), transcript_path: "t.jsonl" });
    expect(await references()).toBe(1);
  });

  test("switched off, there is no hint and no record", async () => {
    const { send, references } = await withLesson(createConfig({ hooks: { citations: false } }));
    expect((await send(bash("git push"))).text).not.toContain("[memory:");
    await send(stop(`[memory:${TITLE}]`));
    expect(await references()).toBeUndefined();
  });
});

test("lessons of other projects need the user's own setting, and come with the first prompt only", async () => {
  const project = { root: "/shop", mainRoot: "/shop" };
  const { send, state } = await openSession(
    { ".crux/crux-memories.json": '{"hooks":{"globalLessons":true}}' },
    { project },
  );
  const lessons = [
    {
      project: "api",
      main_root: "/api",
      title: "Stripe webhook handlers must be idempotent",
      description: "Events repeat.",
    },
    { project: "shop", main_root: "/shop", title: "Verify the Stripe webhook signature" },
    { project: "blog", main_root: "/blog", title: "Add alt text to each image in a post" },
  ];
  await state.update("global-digest.json", () => Buffer.from(JSON.stringify({ version: 1, lessons })));
  const asked = prompt("add a handler for the Stripe webhook");
  expect((await send({ ...asked, session_id: "off" })).text).toBeUndefined();
  await writeUserSettings(state, { globalLessons: true });
  expect((await send(asked)).text?.split("\n").slice(1)).toEqual([
    "- Stripe webhook handlers must be idempotent: Events repeat. (api)",
  ]);
  expect((await send(asked)).text).toBeUndefined();
  expect((await send({ ...prompt("add a footer"), session_id: "two" })).text).toBeUndefined();
  const long = prompt(
    "Can you implement the refund flow? We get a Stripe webhook when the customer disputes a charge, and we need to update the order status, email them a receipt and notify the support team.",
  );
  expect((await send({ ...long, session_id: "three" })).text).toContain("must be idempotent");
});

describe("failing open", () => {
  const fail = () => Promise.reject(new Error("the disk is gone"));
  const broken: Storage = { read: fail, list: fail, update: fail, append: fail, move: fail };

  test("an unreadable project blocks nothing, and the cause is kept once", async () => {
    const { handle, state } = await openSession({}, { storage: broken });
    expect((await handle(bash("git push --force"))).reply).toEqual({
      systemMessage: expect.stringContaining("the disk is gone"),
    });
    expect((await handle(bash("git push --force"))).reply).toBeUndefined();
    const kept = await readFaults({ state, mainRoot: "" });
    expect(kept.filter(({ message }) => message === "the disk is gone")).toMatchObject([{ count: 2 }]);
  });

  test("without state or cache a block holds and advice arrives, but a Stop stays silent", async () => {
    const files = { ...ADVICE, ...BLOCK, ...trigger("retro", "events: Stop") };
    const { handle } = await openSession(files, { state: broken, cache: broken });
    expect((await handle(bash("git push --force"))).block).toContain("no-force");
    expect((await handle(bash("git push"))).text).toContain("Body of lease.");
    expect(await handle(stop())).toMatchObject({
      reply: undefined,
      faults: [{ message: "the disk is gone" }, { message: "your personal lessons: the disk is gone" }],
    });
  });

  test("what was compiled during an outage is not cached", async () => {
    const { storage: real } = await openSession(BLOCK);
    let isDown = true;
    const outage = () => Promise.reject(new MemError("storage_unavailable", "The server is down."));
    const read = (path: string) => (isDown && path.endsWith(".md") ? outage() : real.read(path));
    const { handle } = await openSession({}, { storage: { ...real, read } });
    expect((await handle(bash("git push --force"))).faults).toMatchObject([{ code: "storage_unavailable" }]);
    isDown = false;
    expect((await handle(bash("git push --force"))).block).toBeDefined();
  });

  test("a session file of the wrong shape is started again", async () => {
    const { send, handle, state } = await openSession(ADVICE);
    await send(bash("git push"));
    const wrong = JSON.stringify({ version: 1, triggers: 7, runs: "x", offered: {}, awaiting: [null] });
    for (const { path } of await state.list("", { recursive: true }))
      await state.update(path, () => Buffer.from(wrong));
    for (const payload of [ran("ls"), prompt("hello"), stop()]) await handle(payload);
    expect((await send(ran("ls"), prompt("hello"), bash("git push"))).fired).toEqual(["lease"]);
  });

  test("no payload makes a handler reject, crash inside or allow", async () => {
    const { storage } = await openSession({ ...ADVICE, ...BLOCK });
    const names =
      `SessionStart UserPromptSubmit UserPromptExpansion PreToolUse PostToolUse PostToolUseFailure Stop SubagentStop
      BeforeAgent BeforeTool AfterTool AfterAgent preToolUse postToolUse afterAgentResponse stop subagentStop`.split(
        /\s+/,
      );
    const tool_name = fc.constantFrom("Bash", "apply_patch", "Write", "invoke_agent", "run_shell_command", "Skill", 7);
    const keys = [
      "prompt",
      "tool_input",
      "tool_response",
      "tool_output",
      "cwd",
      "session_id",
      "error",
      "workspace_roots",
    ];
    const junk = fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 }));
    const payloads = fc.tuple(junk, fc.record({ hook_event_name: fc.constantFrom(...names), tool_name }));
    const hosts = fc.constantFrom("claude", "codex", "gemini", "cursor");
    const cache = createInMemoryStorage();
    const property = fc.asyncProperty(hosts, payloads, async (host, parts) => {
      const { reply, faults } = await createHookHandler({ storage, cache, host }).handle(Object.assign({}, ...parts));
      expect(JSON.stringify(reply ?? {})).not.toMatch(/allow|approve/);
      expect(faults.filter(({ code }) => code !== "unknown_event")).toEqual([]);
    });
    await fc.assert(property, { seed: 8, numRuns: 600 });
  });
});
