import { expect, test } from "vitest";
import { ENABLED_CONFIG, writeFiles } from "../../../scripts/test-support/scratch.js";
import { FINISHED, ITEM, PNPM, TAX } from "../../extract/test/work-items.js";
import { connect } from "./mcp-support.js";

test("an agent submits candidates, settles a conflict, recalls and records", async () => {
  const { call, read } = await connect({ ...ENABLED_CONFIG, ...FINISHED });
  expect(await call("remember", { type: "core", title: "use pnpm here" })).toMatchObject({
    status: "created",
    slug: "use-pnpm-here",
  });
  const item = { paths: [ITEM], candidates: [PNPM, TAX] };
  expect((await call("extract", item)).candidates[0].conflicts).toMatchObject([{ slug: "use-pnpm-here" }]);

  const decisions = [
    { candidate: "pnpm", action: "keep-both", existing_note: "On laptops" },
    { candidate: "tax", action: "accept" },
  ];
  expect((await call("extract", { ...item, decisions })).review.outcomes).toMatchObject([
    { outcome: "created" },
    { outcome: "created" },
  ]);
  const [{ slug }] = (await call("recall", { query: "tax rate caching" })).results;
  await call("record", { slug, conversation: "c1" });
  expect(read(`.crux/reference-tracking/${slug}.refs.yml`)).toContain("references: 1");
  await call("record", { slug });
  await call("record", { slug });
  expect(read(`.crux/reference-tracking/${slug}.refs.yml`)).toMatch(/conversation_id: "mcp-\w+"\n +count: 2/);
});

test("an agent sharpens a proposed manifest, and lint errors block the write", async () => {
  const { call, mem, root, home, exists } = await connect({});
  const folder = `.claude/projects/${root.replace(/[^a-zA-Z0-9]/g, "-")}/memory`;
  writeFiles(home, {
    [`${folder}/MEMORY.md`]: "- [No force push](no-force.md)\n",
    [`${folder}/no-force.md`]:
      "---\nname: no-force\ndescription: Never run git push --force\n---\nUse `git push --force-with-lease`.\n",
  });
  mem(["triggers", "init"]);
  const [memory] = (await call("crystallize_propose", {})).memories;
  expect(await call("crystallize", { memories: [{ ...memory, trigger_prompt: "(" }] })).toMatchObject({
    status: "lint_failed",
  });
  expect(exists(".workflow/synapsys/no-force.md")).toBe(false);
  expect((await call("crystallize", { memories: [memory] })).written).toMatchObject([{ name: "no-force" }]);
  expect(exists(".workflow/synapsys/no-force.md")).toBe(true);
});

test("logged runs inform route and reflect", async () => {
  const { call } = await connect({
    ".claude/skills/release/SKILL.md": "---\nname: release\ndescription: Draft release notes\n---\n",
  });
  const run = {
    skill: "release",
    task: "draft the release notes",
    outcome: "failure",
    error: "bash: gh: command not found",
  };
  for (let i = 0; i < 3; i++) await call("log", run);
  expect(await call("route", { task: "draft the release notes" })).toMatchObject({
    ranking: [{ skill: "release" }],
    evidence: { similar: 3 },
  });
  expect((await call("reflect", { skill: "release" })).hypothesis).toContain("gh");
});

test("faults come back as tool errors, and the server goes on", async () => {
  const { client, call, mem } = await connect({});
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["recall", "remember", "extract", "crystallize", "record", "route", "log"]),
  );
  expect(await client.callTool({ name: "recall", arguments: { query: "x" } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("mem init") }],
  });
  expect((await client.callTool({ name: "recall", arguments: { qeury: "x" } })).isError).toBe(true);
  mem(["init"]);
  expect((await call("recall", { query: "x" })).results).toEqual([]);
  expect((await call("record", { slug: "x" })).error).toMatch(/conversation|no memory/);
});
