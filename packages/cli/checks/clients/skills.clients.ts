import { join } from "node:path";
import { expect, test } from "vitest";
import { type Scratch, scratchProject, writeFiles } from "../../../../scripts/test-support/scratch.js";
import { CLIENTS, runClient } from "./clients.js";
import type { Step } from "./mock-model.js";

const { shell } = CLIENTS.claude;
const ALLOW = ["--allowedTools", "mcp__mem"];
const ASKS_FOR_STEPS = /draft tool with name \\"([^\\]+)\\", a description/;

function installed(files: Record<string, string> = {}): Scratch {
  const project = scratchProject(files);
  expect(project.mem(["install", "--host", "claude", "--mcp"]).status).toBe(0);
  return project;
}

const delegate = (prompt: string): Step[] => [
  { tool: "Agent", input: { description: "Work", prompt, subagent_type: "general-purpose", run_in_background: false } },
  ...[1, 2, 3, 4, 5, 6].map((step) => shell(`echo PART_${step}`)),
  { say: "Finished." },
];
const load = (skill: string): Step => ({ tool: "Skill", input: { skill } });

test.each([
  ["Rotate the TLS certificates", /^rotate-tls-certificates-/],
  ["인증서 갱신 작업", /^인증서-갱신-작업-/],
])("claude: repeated work (%s) becomes a draft, gains steps, is promoted and is loaded", async (task, named) => {
  const project = installed();
  const managed = () => project.memJson(["skills", "list", "--all"]).json.skills;
  const work = (...then: Step[]) => runClient("claude", project, "see to it", [...delegate(task), ...then], ALLOW);

  expect((await work()).join()).not.toMatch(ASKS_FOR_STEPS);
  expect(managed()).toMatchObject([{ name: expect.stringMatching(named), stage: "draft", needs_procedure: true }]);

  const asked = await work((request) => ({
    tool: "mcp__mem__draft",
    input: { name: ASKS_FOR_STEPS.exec(request)?.[1], description: `${task}.`, steps: ["STEP_FROM_THE_AGENT"] },
  }));
  expect(asked.find((request) => ASKS_FOR_STEPS.test(request))).toContain("echo PART_6");
  expect(managed()).toMatchObject([{ stage: "draft", needs_procedure: false }]);

  expect([...(await work()), ...(await work())].join()).not.toMatch(ASKS_FOR_STEPS);
  const [{ name, stage }] = managed();
  expect(stage).toBe("promoted");

  const [first, loaded] = await runClient("claude", project, task, [load(name)]);
  expect(first).toContain(`The skill ${name} may fit this task. If it does, load it.`);
  expect([first, loaded].map((request) => request.includes("STEP_FROM_THE_AGENT"))).toEqual([false, true]);
  expect(managed()).toMatchObject([{ invocation_count: 4 }]);
});

test("claude: lists skills under the names that mem gives them, and /memento reaches mem", async () => {
  const text = (name: string) =>
    `---\nname: ${name}\ndescription: About ${name}.\nargument-hint: [a] [--b]\n---\nGo.\n`;
  const project = installed({ ".claude/skills/folder/SKILL.md": text("stated") });
  const market = join(project.home, "market");
  const plugins = [{ name: "ops", source: "./ops" }];
  writeFiles(market, {
    ".claude-plugin/marketplace.json": JSON.stringify({ name: "market", owner: { name: "test" }, plugins }),
    "ops/.claude-plugin/plugin.json": '{ "name": "ops", "version": "1.0.0" }',
    "ops/skills/inner/SKILL.md": text("titled"),
  });
  const [claude] = CLIENTS.claude.prepare(project, "", "").argv;
  await runClient("claude", project, "set up", [
    shell(`"${claude}" plugin marketplace add "${market}" && "${claude}" plugin install ops@market`),
  ]);

  const { dead } = project.memJson(["health"]).json;
  const requests = await runClient(
    "claude",
    project,
    "/memento health",
    [{ tool: "mcp__mem__health", input: {} }],
    ALLOW,
  );
  expect(dead).toEqual(["folder", "ops:inner"]);
  for (const name of dead) expect(requests[0]).toContain(`\\n- ${name}`);
  expect(requests[0]).toContain("Only the user approves a guard");
  expect(requests[1]).toContain("unknown_runs");
});

test.each(Object.keys(CLIENTS) as (keyof typeof CLIENTS)[])("%s: an offered skill is described once", async (host) => {
  const folder = host === "claude" ? ".claude/skills" : ".agents/skills";
  const description = "Create a Helm chart for a service.";
  const project = scratchProject({
    [`${folder}/helm/SKILL.md`]: `---\nname: helm\ndescription: ${description}\n---\nGo.\n`,
  });
  expect(project.mem(["install", "--host", host]).status).toBe(0);
  const [request] = await runClient(host, project, "create the Helm chart", []);
  expect(request).toContain("The skill helm may fit this task");
  expect(request.split(description)).toHaveLength(2);
});
