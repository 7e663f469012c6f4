import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { createMemoryStore } from "@mem/core";
import { createMem } from "@mem/sdk";
import { describe, expect, test } from "vitest";
import { ENABLED_CONFIG, MEM_BIN, scratchProject } from "../../../scripts/test-support/scratch.js";
import { inMemory, slugsOf } from "./support.js";

const CLEAN = "Never run `make clean` in the release folder";

describe("triggers", () => {
  test("are derived when none is given, and the reply shows them", async () => {
    const { mem, run } = inMemory();
    expect(await mem.remember(CLEAN)).toMatchObject({
      status: "created",
      blocks: false,
      arrives: expect.stringMatching(/^Fires on calls of `make clean`/),
    });
    expect((await run("make clean")).context).toContain(CLEAN);
    expect((await run("make test")).context).toBe("");
  });

  test("can be declined, and a later save adds them to the stored memory", async () => {
    const { mem, run, read } = inMemory();
    const { slug, path, arrives } = await mem.remember(CLEAN, { triggers: false });
    expect([arrives, (await run("make clean")).context]).toEqual([expect.stringContaining("only search"), ""]);
    expect(await mem.remember(CLEAN, { when: { runs: ["make clean"] } })).toMatchObject({ status: "updated", slug });
    await mem.remember(CLEAN, { when: { runs: ["make distclean"] } });
    expect(await mem.remember(CLEAN, { when: { runs: "make clean" } })).toMatchObject({
      status: "already_stored",
      changes: [],
    });
    expect(await read(path)).toContain('when: [{runs: ["make clean"]}, {runs: ["make distclean"]}]');
    for (const command of ["make clean", "make distclean"])
      expect(slugsOf((await run(command)).memories)).toEqual([slug]);
  });

  test("a derived block refuses the command, and not the other things that the lesson mentions", async () => {
    for (const saves of [[{ block: true }], [{}, { block: true }]]) {
      const { mem, run } = inMemory();
      for (const options of saves) await mem.remember(CLEAN, options);
      expect((await run("make clean")).block).toContain(CLEAN);
      expect((await mem.session().beforeTool({ name: "write", input: { path: "release/a" } })).block).toBeUndefined();
    }
  });

  test("update replaces them, and says when a block goes", async () => {
    const { mem, run } = inMemory();
    await mem.remember("Protect the database", { when: { runs: ["dropdb"] }, block: true });
    await mem.update("protect the database", { when: { runs: ["psql -c"] } });
    expect([(await run("dropdb a")).block, (await run("psql -c x")).block]).toEqual([undefined, expect.any(String)]);
    expect(await mem.update("protect-the-database", { block: false })).toMatchObject({
      blocks: false,
      droppedBlocks: [{ title: "Protect the database" }],
    });
    expect(await run("psql -c x")).toMatchObject({ context: expect.stringContaining("Protect") });
    expect(await mem.update("protect-the-database", { triggers: false })).toMatchObject({ firesOn: [] });
  });

  test("derived ones follow a new wording, and the old words go", async () => {
    const { mem, run } = inMemory();
    const { slug } = await mem.remember("Never run `terraform destroy`", { block: true });
    await mem.update(slug, { title: "Never run `pulumi destroy`" });
    expect((await run("terraform destroy")).block).toBeUndefined();
    expect((await run("pulumi destroy")).block).toMatch(/^<memory>\nNever run `pulumi destroy`\n<\/memory>/);
  });

  test("a merge keeps the moments of both lessons", async () => {
    const { mem, run } = inMemory();
    const { slug } = await mem.remember("Back up before a migration", { when: { runs: ["flyway migrate"] } });
    await mem.remember("Back up before a restore", {
      when: { runs: ["pg_restore"] },
      resolve: { action: "merge", memory: slug },
    });
    for (const command of ["flyway migrate", "pg_restore a"])
      expect(slugsOf((await run(command)).memories)).toEqual([slug]);
  });
});

const BAD_FIELDS: [object, RegExp][] = [
  [{ trigger_prompt: "(" }, /invalid regex "\("/],
  [{ trigger_pretool: ["git push"] }, /names no tool/],
  [{ trigger_pretool: ["npm"] }, /names no tool/],
  [{ trigger_pretool: [/git push/] }, /not a RegExp object/],
  [{ trigger_pretool: ["Bash:git push"], enforce: "deny" }, /advise, suggest or block, not "deny"/],
  [{ trigger_pretool: ["Bash:.*"], enforce: "block" }, /every such call/],
  [{ when: { runs: [] } }, /names no moment/],
];

describe("a trigger that cannot work is refused, and nothing is written", () => {
  test.each([
    ...BAD_FIELDS.map(([fields, cause]) => [{ fields }, cause]),
    [{ fields: { trigger_promt: "deploy" } }, /not a trigger field/],
    [{ when: { runs: [/npm/] } }, /not the RegExp/],
    [{ when: { runs: ["git push.*--force"] } }, /looks like a regex/],
    [{ when: { runs: ["make && make install"] } }, /several commands/],
    [{ when: { runs: ["--no-verify"] } }, /does not start with a program/],
    [{ when: { edits: ["\\.ts$"] } }, /not a glob/],
    [{ when: { edits: ["../a"] } }, /outside the project/],
    ...["git push *", "git push:*", "git push <branch>"].map((run) => [{ when: { runs: [run] } }, /placeholder/]),
    ...["`git push`", "$ git push", "Bash(git push)"].map((run) => [{ when: { runs: [run] } }, /command alone/]),
    [{ when: { runs: ["git push –force"] } }, /typographic dash/],
    [{ when: { runs: ["make seed, make reseed"] } }, /several commands/],
    [{ when: { edits: ["src/*.ts, lib/*.ts"] } }, /several globs/],
    [{ when: { fails: ["^Error.*x$"] } }, /looks like a regex/],
    [{ when: { run: ["npm"] } }, /no key "run"/],
    [{ when: { containing: ["TODO"] } }, /only narrow/],
    [{ when: { asks: [" "] } }, /names nothing/],
    [{ when: { runs: ["git push"], unless: ["push"] } }, /could never fire/],
    [{ when: "npm install" }, /takes a condition/],
    [{ when: [] }, /is empty/],
    [{ when: { edits: ["**"] }, block: true }, /every such call/],
    [{ when: { asks: ["deploy"] }, block: true }, /needs the command or path/],
    [{ block: true }, /needs the command or path/],
    [{ block: "yes" }, /true or false/],
    [{ enforce: "deny" }, /does not know "enforce"/],
  ])("%j", async (options, cause) => {
    const { mem, storage } = inMemory();
    await expect(mem.remember("Be careful", options)).rejects.toThrow(cause);
    expect(await storage.list("", { recursive: true })).toEqual([]);
  });

  test.each(BAD_FIELDS)("by the store too: %j", async (fields, cause) => {
    const store = createMemoryStore(inMemory());
    await expect(store.create({ type: "core", title: "A", fields })).rejects.toThrow(cause);
    await store.create({ type: "core", title: "A" });
    await expect(store.update("a", { fields })).rejects.toThrow(cause);
  });

  test("a fault that a file already has does not stand in the way of another edit", async () => {
    const { mem } = inMemory({ "memories/core/a.memory.md": '---\ntitle: A\ntrigger_prompt: "("\n---\n' });
    expect(await mem.update("a", { tags: ["b"] })).toMatchObject({ status: "updated" });
  });
});

test("whoever saves a secret is told that it was masked", async () => {
  const { mem, read } = inMemory();
  const { masked, path } = await mem.remember({
    title: "Deploy by hand",
    description: "Use DEPLOY_TOKEN=k8Jq2mZx91LpQw7v",
  });
  expect([masked, await read(path)]).toEqual([["description"], expect.not.stringContaining("k8Jq")]);
});

test("a dry run says what would happen, and writes nothing", async () => {
  const { mem, storage } = inMemory();
  expect(await mem.remember(CLEAN, { dryRun: true })).toMatchObject({
    changes: [{ action: "write" }],
    firesOn: expect.arrayContaining([expect.any(String)]),
  });
  expect(await storage.list("", { recursive: true })).toEqual([]);
});

describe.each([
  [
    "opposite lessons",
    [
      ["core", "Always use npm"],
      ["core", "Never use npm"],
    ],
    ["created", "needs_user_input"],
  ],
  [
    "one title under two types",
    [
      ["core", "Keep the changelog short"],
      ["idea", "Keep the changelog short"],
    ],
    ["already_stored", "created"],
  ],
  ["ten copies", Array(10).fill(["core", "Round prices once"]), [...Array(9).fill("already_stored"), "created"]],
])("%s saved at once are saved as if in turn", (_, lessons, statuses) => {
  test("by clients of one storage", async () => {
    const { mem, storage } = inMemory();
    const saves = lessons.map(([type, title]) => createMem({ storage: { ...storage } }).remember({ type, title }));
    expect((await Promise.all(saves)).map(({ status }) => status).sort()).toEqual(statuses);
    expect(await mem.list()).toHaveLength(1);
  });

  test("by processes", async () => {
    const { root, env, memJson, git } = scratchProject(ENABLED_CONFIG);
    const save = ([type, title]) =>
      promisify(execFile)(process.execPath, [MEM_BIN, "remember", "--json", "--type", type, "--title", title], {
        cwd: root,
        env,
      }).catch((failed) => failed);
    expect((await Promise.all(lessons.map(save))).map(({ stdout }) => JSON.parse(stdout).status).sort()).toEqual(
      statuses,
    );
    expect(memJson(["list"]).json).toMatchObject({ memories: [{}], diagnostics: [] });
    expect(git("status", "--porcelain", "--ignored")).not.toContain("lock");
  });
});

test("the turn of a saver that was killed runs out, and git never sees it", async () => {
  const { root, env, git, exists } = scratchProject({ ".mem-lock/turn/.git": "200 killed" });
  expect(git("status", "--porcelain")).toBe("");
  expect(await createMem({ dir: root, env }).remember("Round prices once")).toMatchObject({ status: "created" });
  expect(exists(".mem-lock")).toBe(false);
});

test.each([
  ["no config", {}, "memories"],
  ["a config without the flag", { ".crux/crux-memories.json": '{"hooks":{"suggestions":false}}' }, "memories"],
  [
    "a memoriesDir of its own",
    { ".crux/crux-memories.json": '{"cruxMemories":{"storage":{"memoriesDir":"notes"}}}' },
    "notes",
  ],
])("with %s, a lesson saved by the library fires in the real hook", async (_, files, folder) => {
  const { root, env, node } = scratchProject({ ...files, "src/a": "" });
  expect((await createMem({ dir: join(root, "src"), env }).remember(CLEAN)).path).toMatch(new RegExp(`^${folder}/`));
  const input = JSON.stringify({
    hook_event_name: "PreToolUse",
    cwd: root,
    tool_name: "Bash",
    tool_input: { command: "make clean" },
  });
  expect(node([MEM_BIN.replace("mem.js", "mem-hook.cjs"), "--host", "claude"], { input }).stdout).toContain(CLEAN);
});

test("a config that turns memories off is obeyed", async () => {
  const { mem } = inMemory({ ".crux/crux-memories.json": '{"flags":{"enableMemories":false}}' });
  await expect(mem.remember(CLEAN)).rejects.toMatchObject({ code: "memories_disabled" });
});

test.each([undefined, {}, { dir: ".", storage: inMemory().storage }])("createMem(%j) says what it needs", (options) => {
  expect(() => createMem(options)).toThrow(/either a folder or a Storage/);
});
