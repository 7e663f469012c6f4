import { join } from "node:path";
import { expect, test } from "vitest";
import { ENABLED_CONFIG, REPOSITORY, scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";
import { connect } from "./mcp-support.js";

const skill = (name: string, fields: string) => ({ [`.claude/skills/${name}/SKILL.md`]: `---\n${fields}\n---\nGo.\n` });
const SKILLS = {
  ...skill("release", "description: Draft the release notes."),
  ...skill("wipe", "description: Wipe the database.\ndisable-model-invocation: true"),
};

test("the installed /memento reaches each mode, and cannot approve a guard", async () => {
  const { call, client, mem, memJson, read } = await connect({ ...ENABLED_CONFIG, ...SKILLS });
  mem(["install", "--host", "claude", "--mcp"]);
  const text = read(".claude/skills/memento/SKILL.md");
  const named = [...text.matchAll(/[Cc]all `(\w+)`/g)].map(([, name]) => name);
  expect(new Set(named)).toEqual(new Set(["log", "route", "health", "reflect", "harness", "global_search"]));
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named));

  const run = {
    skill: "release",
    task: "draft notes",
    outcome: "failure",
    error: "bash: nosuchtool: command not found",
  };
  for (let i = 0; i < 3; i++) await call("log", run);
  expect((await call("health", {})).dead).toEqual(["wipe"]);
  expect((await call("health", { skill: "release" })).history).toHaveLength(3);
  expect((await call("reflect", { skill: "release" })).repeated_error).toEqual({ text: run.error, runs: 3 });
  expect((await call("harness", { skill: "release" })).summary).toContain("only once you approve");
  expect(memJson(["harness", "release", "--show"]).json.scripts).toMatchObject([{ approved: false }]);

  mem(["remember", "--type", "core", "--title", "Tag releases from main"]);
  mem(["global", "sync"]);
  expect((await call("global_search", { query: "tag releases" })).results).toMatchObject([
    { title: "Tag releases from main" },
  ]);
});

test("a skill that is kept for people is routed to for a person, and never for the model", async () => {
  const { call, memJson } = await connect(SKILLS);
  expect(memJson(["route", "wipe the database"]).json.skill).toBe("wipe");
  expect(JSON.stringify((await call("route", { task: "wipe the database" })).ranking)).not.toContain("wipe");
});

test("an agent joins a reworded draft to the first, and gives that its steps", async () => {
  const { call, memJson } = await connect({});
  const report = (transcript_summary: string) => {
    const input = JSON.stringify({ completion_status: "success", tool_calls: 8, transcript_summary });
    return memJson(["skills", "trigger"], { input }).json;
  };
  const first = report("Draft the release notes for 2.1").skill_name;
  const second = report("Write a changelog entry covering this release");
  expect(second.look_alikes).toEqual([first]);
  expect(await call("draft", { name: first })).toMatchObject({ code: "invalid_argument" });
  await call("draft", { name: second.skill_name, same_as: first });
  await call("draft", { name: first, description: "Draft release notes.", steps: ["Read the log."] });
  expect(
    JSON.stringify(memJson(["skills", "drafts"]).json).match(/"(?:invocation_count|needs_procedure)":\w+/g),
  ).toEqual(['"needs_procedure":false', '"invocation_count":1']);
});

test.each([
  ["charts", ".config/opencode/skills", "NOTHING", ""],
  ["charts", "moved/opencode/skills", "XDG_CONFIG_HOME", "moved"],
  ["charts", "moved/skills", "CODEX_HOME", "moved/"],
  ["helm", "moved/skills", "CLAUDE_CONFIG_DIR", "moved"],
  ["ops:charts", "moved/plugins/cache/market/ops/1/skills", "CLAUDE_CONFIG_DIR", "moved"],
])("%s is found and offered in ~/%s, with %s set", (name, folder, variable, moved) => {
  const project = scratchProject(SKILLS);
  const plugins = { "ops@market": [{ installPath: join(project.home, "moved/plugins/cache/market/ops/1") }] };
  writeFiles(project.home, {
    [`${folder}/${name === "ops:charts" ? "charts" : "helm"}/SKILL.md`]:
      "---\nname: charts\ndescription: Create a Helm chart.\n---\nGo.\n",
    "moved/plugins/installed_plugins.json": JSON.stringify({ plugins }),
  });
  const [prompt, env] = ["Create a Helm chart", { [variable]: join(project.home, moved) }];
  expect(project.memJson(["route", prompt], { env }).json.skill).toBe(name);
  const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s", cwd: project.root, prompt });
  const hook = [join(REPOSITORY, "packages/cli/bin/mem-hook.cjs"), "--host", "claude"];
  // What one event found must not stand for an agent with other folders.
  project.node(hook, { input: input.replace('"s"', '"earlier"') });
  expect(project.node(hook, { env, input }).stdout).toContain(`The skill ${name} may fit`);
});
