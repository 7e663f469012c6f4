import { createMem } from "@mem/sdk";
import { describe, expect, test } from "vitest";
import { scratchProject } from "../../../scripts/test-support/scratch.js";
import { inMemory, memoryFile, slugsOf, triggerFile } from "./support.js";

const memories = (count: number, type: string, make: (i: number) => string) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [
      `memories/${type}/${type === "redflag" ? "z" : "a"}${i}.memory.md`,
      make(i),
    ]),
  );

describe("tool calls", () => {
  const RULES = {
    "memories/core/force.memory.md": memoryFile("Never force-push", "when: {runs: [git push --force]}\nenforce: block"),
    "memories/core/log.memory.md": memoryFile(
      "No logging",
      'when: {edits: ["src/*.ts"], containing: [console.log]}\nenforce: block',
    ),
    ...triggerFile(
      "publish",
      "Never publish",
      "events: PreToolUse\ntrigger_pretool: Bash:^npm publish\nenforce: block",
    ),
  };
  const tools = { runIt: "shell", save: ({ to, body }) => ({ name: "write", input: { path: to, content: body } }) };
  const patch = "*** Begin Patch\n*** Update File: src/a.ts\n+console.log(1)\n*** End Patch";

  test.each([
    ["Bash", { command: "git push --force" }, "force"],
    ["bash", "git push --force", "force"],
    ["bash", '{"command": "npm publish"}', "publish"],
    ["shell", { command: ["bash", "-lc", "cd 'a b' && npm publish"] }, "publish"],
    ["shell", ["git", "push", "--force"], "force"],
    ["shell", { command: ["git push --force"] }, "force"],
    ["shell", { command: '["git", "push", "--force"]' }, "force"],
    ["shell", { action: { commands: ["ls", "npm publish"] } }, "publish"],
    ["exec_command", { cmd: "npm publish", workdir: "/a" }, "publish"],
    ["runShellCommand", { command: "git", args: ["push", "--force"] }, "force"],
    ["runIt", { line: "npm publish" }, "publish"],
    ["write_file", { path: "src/a.ts", content: "console.log(1)" }, "log"],
    ["edit", { filePath: "/workspace/src/a.ts", oldString: "", newString: "console.log(1)" }, "log"],
    ["edit_file", { path: "src/a.ts", edits: [{ oldText: "", newText: "console.log(1)" }] }, "log"],
    ["str_replace_based_edit_tool", { command: "create", path: "src/a.ts", file_text: "console.log(1)" }, "log"],
    ["apply_patch", patch, "log"],
    ["save", '{"to": "src/a.ts", "body": "console.log(1)"}', "log"],
    ["shell", ["echo", "a; git push --force"], undefined],
    ["str_replace_editor", { command: "view", path: "src/a.ts" }, undefined],
    ["edit", { path: "src/a.ts", old_string: "console.log(1)", new_string: "" }, undefined],
    ["search", { query: "git push --force" }, undefined],
    ["constructor", undefined, undefined],
  ])("%s %j is blocked by %s", async (name, input, slug) => {
    const { block, memories, faults } = await inMemory(RULES, { tools }).mem.session().beforeTool({ name, input });
    expect([block !== undefined, slugsOf(memories), faults]).toEqual([slug !== undefined, slug ? [slug] : [], []]);
  });

  test("a call that cannot be read is reported, and a wrong mapping is refused", async () => {
    const session = inMemory(RULES, { tools: { go: "shel" } }).mem.session();
    expect((await session.beforeTool({ name: "bash", input: { a: "x", b: "y" } })).faults).toMatchObject([
      { message: expect.stringContaining("tools option") },
    ]);
    await expect(session.beforeTool({ name: "go", input: "ls" })).rejects.toThrow(/maps go to "shel"/);
  });

  test("the result says what fired and why, and what was overridden", async () => {
    const { mem, run } = inMemory(RULES);
    const blocked = await run("git -C api push --force");
    expect(blocked.memories).toMatchObject([
      { title: "Never force-push", by: "trigger", why: expect.stringMatching(/runs git push --force.*git -C api/) },
    ]);
    expect(blocked.block).not.toContain("override");
    expect(await mem.explain()).toMatchObject([
      { slug: "force", effect: "blocks", why: expect.stringContaining("git -C api push") },
    ]);
    const passed = await run('git push --force # synapsys:override=force reason="the user asked for it"');
    expect([passed.block, passed.overridden]).toEqual([
      undefined,
      [{ slug: "force", title: "Never force-push", reason: "the user asked for it" }],
    ]);
  });

  test("explain says why a memory came near and stayed silent", async () => {
    const { mem } = inMemory(RULES);
    expect(await mem.explain()).toEqual([]);
    const call = { name: "write", input: { path: "src/a.ts", content: "ok" } };
    expect(await mem.explain({ call })).toMatchObject([
      { slug: "log", effect: "silent", why: expect.stringContaining("lacks") },
    ]);
    expect(await mem.explain({ call, memory: "force" })).toMatchObject([
      { effect: "silent", firesOn: ["calls of `git push --force`"] },
    ]);
  });

  test.each([
    [{ output: "npm error code EBADENGINE", error: false }, ["engine"]],
    [{ output: { stderr: "EBADENGINE", exitCode: 1 } }, ["engine", "red"]],
    [{ error: new Error("EBADENGINE") }, ["engine", "red"]],
    [{ output: "no", error: true }, ["red"]],
    [{ output: "fine", error: false }, []],
  ])("after %j come %j", async (result, slugs) => {
    const { mem } = inMemory({
      "memories/core/engine.memory.md": memoryFile("Switch to Node 22", "when: {fails: [EBADENGINE]}"),
      "memories/idea/red.memory.md": memoryFile("Read the log", "trigger_posttool_exit: nonzero"),
    });
    expect(slugsOf((await mem.session().afterTool({ name: "bash", input: "npm i", ...result })).memories)).toEqual(
      slugs,
    );
  });
});

test("a memory in an agent's scope reaches and blocks that agent only", async () => {
  const { mem, run } = inMemory();
  const when = [{ runs: ["git push"] }, { always: true }];
  await mem.remember(
    { title: "Stripe webhook handlers are read-only to you", scope: "agents/reviewer" },
    { when, block: true },
  );
  for (const [agent, count] of [
    ["reviewer", 1],
    ["coder", 0],
    [undefined, 0],
  ]) {
    const heard = [
      await run("git push", agent),
      await mem.session({ agent }).start(),
      await mem.session({ agent }).prompt("fix the Stripe webhook handler"),
    ];
    expect(heard.map(({ memories }) => memories.length)).toEqual([count, count, count]);
  }
});

describe("the briefing", () => {
  test("is silent when nothing always applies", async () => {
    const { mem } = inMemory();
    await mem.remember({ type: "core", title: "Never run `make clean`" });
    expect(await mem.session().start()).toEqual({ context: "", memories: [], faults: [] });
  });

  test("opens with one line, and comes again only after a compaction", async () => {
    const { mem } = inMemory();
    await mem.remember(
      { title: "Answer in British English", description: "The docs are checked for it." },
      { when: { always: true } },
    );
    const session = mem.session();
    const { context, memories } = await session.start();
    expect(context.split("\n")).toEqual([
      expect.stringMatching(/always apply.*\[memory:TITLE\]/),
      "- Answer in British English — The docs are checked for it.",
    ]);
    expect(memories).toMatchObject([{ by: "briefing" }]);
    expect([(await session.start()).context, (await session.start({ compacted: true })).context]).toEqual([
      "",
      context,
    ]);
  });

  test("keeps to 1,500 characters by rank, while trigger_session keeps the larger cap", async () => {
    const always = (title) => memoryFile(title, "when: {always: true}", "Details. ".repeat(30));
    const files = {
      ...memories(60, "learning", (i) => always(`Keep convention number ${i} in every module`)),
      ...memories(1, "redflag", () => always("Mind the gap")),
    };
    const { context, memories: told } = await inMemory(files).mem.session().start();
    expect(context.length).toBeLessThanOrEqual(1500);
    expect(context.length).toBeGreaterThan(1400);
    expect([told[0].title, told.every(({ title }) => context.includes(title))]).toEqual(["Mind the gap", true]);
    expect(context).toContain(`${61 - told.length} more did not fit`);

    const long = triggerFile(
      "long",
      "Read this",
      "events: SessionStart\ntrigger_session: true\ninject: full",
      "x".repeat(5000),
    );
    expect(
      (
        await inMemory({ ...files, ...long })
          .mem.session()
          .start()
      ).context,
    ).toMatch(/did not fit here\.\n\n<memory name="long">\nRead this\nx{5000}\n/);
  });
});

describe("a prompt", () => {
  const STRIPE = {
    ...memories(3, "core", (i) =>
      memoryFile(
        `Stripe webhook ${["handlers must be idempotent", "signatures are verified", "retries last three days"][i]}`,
      ),
    ),
    "memories/archived/old.memory.md": memoryFile("Stripe webhook handlers are added by hand"),
  };

  test("brings the two that search is surest of, once", async () => {
    const session = inMemory(STRIPE).mem.session();
    const { context, memories } = await session.prompt({ text: "add a handler for the Stripe webhook" });
    expect(memories).toMatchObject([
      { slug: "a0", by: "search", why: expect.stringContaining('"Stripe"') },
      { by: "search" },
    ]);
    expect(context).toMatch(/^<memory>\nStripe webhook handlers must be idempotent\n/);
    expect((await session.prompt("add a handler for the Stripe webhook")).context).toBe("");
  });

  test.each(["add a footer", "fix the build and run the tests", ""])("%j brings none", async (text) => {
    expect((await inMemory(STRIPE).mem.session().prompt(text)).context).toBe("");
  });

  test("finds what was saved a moment ago, and not what was forgotten", async () => {
    const { mem } = inMemory(STRIPE);
    const found = async () => slugsOf((await mem.session().prompt("who locked the terraform state?")).memories);
    expect([await found(), await found()]).toEqual([[], []]);
    const { slug } = await mem.remember("Terraform state lives in the ops bucket", { triggers: false });
    expect([await found(), await found()]).toEqual([[slug], [slug]]);
    await mem.forget(slug);
    expect(await found()).toEqual([]);
  });

  test.each([
    { ...STRIPE, ".crux/crux-memories.json": '{"hooks": {"search": false}}' },
    triggerFile("off", "Stripe webhook handlers must be idempotent", "disabled: true"),
    triggerFile("veto", "Stripe webhook handlers must be idempotent", "exclude_prompt: add a"),
  ])("obeys switches and vetoes: %#", async (files) => {
    expect((await inMemory(files).mem.session().prompt("add a handler for the Stripe webhook")).context).toBe("");
  });
});

test("where not all fit, rank chooses and not the name", async () => {
  const on = (title, day) => memoryFile(title, `created: ${day}\nwhen: {runs: [deploy]}`, "x".repeat(110));
  const { run } = inMemory({
    ...memories(249, "learning", (i) => on(`Lesson ${i}`, i === 248 ? "2026-02-01" : "2026-01-01")),
    ...memories(1, "redflag", () => on("The red flag", "2026-03-01")),
  });
  const { context, memories: told } = await run("deploy");
  expect(slugsOf(told).slice(0, 2)).toEqual(["z0", "a248"]);
  expect([context.length <= 10_000, context]).toEqual([
    true,
    expect.stringContaining(`${250 - told.length} more matching`),
  ]);
});

test("ten edits bring a memory in full once, then its title at most once a turn", async () => {
  const { mem } = inMemory();
  const lesson = { title: "Keep prices in whole cents", description: "Floats lose a cent on large orders." };
  await mem.remember(lesson, { when: { edits: ["price.ts"] } });
  const session = mem.session();
  const tenEdits = async () => {
    const said = [];
    for (let i = 0; i < 10; i++)
      said.push((await session.beforeTool({ name: "edit", input: { path: "price.ts" } })).context);
    return said.filter(Boolean);
  };
  const reminder = `<memory>Still applies: ${lesson.title}</memory>`;
  expect(await tenEdits()).toEqual([
    `<memory>\n${lesson.title}\n${lesson.description}\n</memory>\nCite if used: [memory:TITLE]`,
    reminder,
  ]);
  await session.prompt("go on");
  expect(await tenEdits()).toEqual([reminder]);
  await session.endTurn();
  expect(await tenEdits()).toEqual([reminder]);
});

describe("one use is one reference", () => {
  const FILES = { "memories/core/cents.memory.md": memoryFile("Keep prices in cents") };
  const STEPS = {
    title: (mem) => mem.session({ id: "one" }).endTurn({ replies: ["[memory:Keep prices in cents]", "Done."] }),
    slug: (mem) => mem.session({ id: "one" }).endTurn({ replies: ["[memory:cents]"] }),
    elsewhere: (mem) => mem.session({ id: "two" }).endTurn({ replies: ["[memory:cents]"] }),
    tool: (mem) => mem.refs.record("cents", {}, { agentSession: "server" }),
    toolWithId: (mem) => mem.refs.record("cents", { conversation: "one" }, { agentSession: "server" }),
  };

  test.each([
    ["title slug title", 1],
    ["slug tool", 1],
    ["tool slug slug", 1],
    ["toolWithId title", 1],
    ["toolWithId elsewhere", 2],
    ["tool slug elsewhere", 2],
  ])("%s: %i", async (steps, references) => {
    const { mem } = inMemory(FILES);
    for (const step of steps.split(" ")) await STEPS[step](mem);
    expect((await mem.refs.list()).trackers).toMatchObject([{ references }]);
  });
});

test("on a disk, a conversation goes on in another process's client, and leaves the project clean", async () => {
  const { root, env, commit, git } = scratchProject();
  await createMem({ dir: root, env }).remember("Migrate first", { when: { edits: ["db/**"] } });
  commit();
  const edit = () =>
    createMem({ dir: root, env })
      .session({ id: "one" })
      .beforeTool({ name: "write", input: { path: `${root}/db/a.sql` } });
  expect([(await edit()).memories[0].form, (await edit()).memories[0].form]).toEqual(["full", "reminder"]);
  expect(git("status", "--porcelain")).toBe("");
});
