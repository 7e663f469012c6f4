import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ENABLED_CONFIG, REPOSITORY, type Scratch, scratchProject } from "../../../../scripts/test-support/scratch.js";
import { CLIENTS, runClient } from "./clients.js";

function memories(rules: Record<string, string>) {
  const files = Object.entries(rules).map(([name, fields]) => [
    `.workflow/synapsys/${name}.md`,
    `---\ninject: full\n${fields}\n---\nBODY_OF_${name}\n`,
  ]);
  return { ".workflow/synapsys/.synapsys.json": "{}", ...Object.fromEntries(files) };
}

function installed(host: string, files: Record<string, string>, ...flags: string[]) {
  const project = scratchProject(files, "my shop");
  expect(project.mem(["install", "--host", host, ...flags]).status).toBe(0);
  return project;
}

function expectNoFault(project: Scratch) {
  const { findings } = project.memJson(["doctor"]).json;
  expect(findings.filter(({ check }: { check: string }) => check === "faults")).toMatchObject([{ status: "ok" }]);
}

const runsOf = (project: Scratch) =>
  project
    .read(".claude/memento/experience.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const skill = (folder: string) => ({
  [`${folder}/ship/SKILL.md`]: "---\nname: ship\ndescription: Ship the app.\n---\nRun the tests.\n",
});

describe.each(Object.keys(CLIENTS) as (keyof typeof CLIENTS)[])("%s", (host) => {
  const { shell, write } = CLIENTS[host];

  test("each memory reaches the model's next request, and a blocked call does not run", async () => {
    const project = installed(
      host,
      memories({
        session: "events: SessionStart\ntrigger_session: true",
        prompt: "events: UserPromptSubmit\ntrigger_prompt: ^tidy",
        advice: "events: PreToolUse\ntrigger_pretool: Bash:^touch allowed",
        command: "events: PreToolUse\ntrigger_pretool: Bash:^touch forbidden\nenforce: block",
        file: "events: PreToolUse\ntrigger_pretool: Write:\\.env$\nenforce: block",
        output: "events: PostToolUse\ntrigger_posttool_content: ^ECONNREFUSED",
        stop: "events: Stop\ntrigger_stop_response: should work",
      }),
    );
    const requests = await runClient(host, project, "tidy the shop", [
      shell("touch allowed"),
      shell("touch forbidden"),
      write(join(project.root, "prod.env"), "A=1"),
      shell("echo ECONNREFUSED; exit 3"),
      { say: "It should work." },
      { say: "It should work, really." },
    ]);
    const arrival = (name: string) => requests.findIndex((request) => request.includes(`BODY_OF_${name}`));
    // `opencode run` exits when the turn ends, so it takes no further one.
    const turns = host === "opencode" ? 5 : 6;
    expect(["session", "prompt", "advice", "command", "file", "output"].map(arrival)).toEqual([0, 0, 1, 2, 3, 4]);
    expect([requests.length, arrival("stop")]).toEqual([turns, turns === 6 ? 5 : -1]);
    expect(["allowed", "forbidden", "prod.env"].map(project.exists)).toEqual([true, false, false]);
    expectNoFault(project);
  });

  test("a call that needs the user's word does not run when nobody is there to give it", async () => {
    const config = { ".crux/crux-memories.json": '{ "hooks": { "overrides": "ask" } }' };
    const rule = memories({ command: "events: PreToolUse\ntrigger_pretool: Bash:^touch forbidden\nenforce: block" });
    const project = installed(host, { ...config, ...rule });
    await runClient(host, project, "tidy", [
      shell('touch forbidden # synapsys:override=command reason="the user said so"'),
    ]);
    expect(project.exists("forbidden")).toBe(false);
  });

  // OpenCode's skill tool downloads ripgrep.
  test.skipIf(host === "opencode")(
    "a skill's run is logged with its failed tests, and --mcp gives the model mem's tools and skills",
    async () => {
      const files = {
        ...ENABLED_CONFIG,
        ...skill(host === "claude" ? ".claude/skills" : ".agents/skills"),
      };
      const project = installed(host, files, "--mcp");
      const load = {
        claude: [{ tool: "Skill", input: { skill: "ship" } }],
        codex: [],
        gemini: [{ tool: "activate_skill", input: { name: "ship" } }],
        copilot: [{ tool: "skill", input: { skill: "ship" } }],
      }[host];
      const prompt = host === "codex" ? "release billing with $ship" : "release billing";
      const requests = await runClient(host, project, prompt, [...load, shell("node --test missing.js")]);
      expect(runsOf(project)).toMatchObject([{ skill: "ship", outcome: { status: "partial" } }]);
      expect(requests.at(-1)).toMatch(/mcp_+mem|mem-recall/);
      expect(requests[0]).toContain("mem-extract");
      expectNoFault(project);
    },
  );
});

describe("claude", () => {
  const { shell } = CLIENTS.claude;

  test("the loop closes: extract, accept, fire, cite, tracker at 1", async () => {
    const project = installed("claude", {});
    cpSync(join(REPOSITORY, "examples/shop"), project.root, { recursive: true });
    expect(project.mem(["extract", "specs/20260312-discount-codes", "--yolo"]).status).toBe(0);
    const { slug } = project
      .memJson(["list"])
      .json.memories.find(({ title }: { title: string }) => title.includes("migrate reset"));
    const tracker = `.crux/reference-tracking/${slug}.refs.yml`;
    expect(project.exists(tracker)).toBe(false);

    // The model can only cite what reached it.
    const cite = (request: string) => ({
      say: `I will not do that again. [memory:${/Never run `prisma migrate reset`[^\\]*/.exec(request)}]`,
    });
    const requests = await runClient("claude", project, "clear the warning", [
      shell("prisma migrate reset --help"),
      cite,
    ]);
    expect(requests.map((request) => request.includes("shared staging database"))).toEqual([false, true]);
    expect(project.read(tracker)).toMatch(/^references: 1$/m);
    expectNoFault(project);
  });

  test("a memory comes in full again after a compaction", async () => {
    const project = installed("claude", memories({ prompt: "events: UserPromptSubmit\ntrigger_prompt: ^tidy" }));
    const copies = async (prompt: string, ...flags: string[]) =>
      (await runClient("claude", project, prompt, [], flags)).at(-1)?.match(/BODY_OF_prompt/g)?.length;
    expect([await copies("tidy one"), await copies("tidy two", "--continue")]).toEqual([1, 1]);
    await copies("/compact", "--continue");
    expect([await copies("hello", "--continue"), await copies("tidy three", "--continue")]).toEqual([undefined, 1]);
  });

  test("a typed skill is logged once, and the user's next prompt judges it", async () => {
    const project = installed("claude", skill(".claude/skills"));
    await runClient("claude", project, "/ship billing", [shell("ls")]);
    await runClient("claude", project, "no, that was wrong", [], ["--continue"]);
    expect(runsOf(project)).toMatchObject([
      { skill: "ship", trigger: "user_explicit", metrics: { tool_calls: 1, tokens_used: expect.any(Number) } },
      { outcome: { status: "failure" } },
    ]);
  });

  test("an approved guard stops a skill, whether the model or the user calls it", async () => {
    const guard = { ".claude/skills/ship/scripts/harness/pre_check.sh": 'echo "HARNESS_BLOCK: no VPN"; exit 1\n' };
    const project = installed("claude", { ...skill(".claude/skills"), ...guard });
    const load = () => runClient("claude", project, "release it", [{ tool: "Skill", input: { skill: "ship" } }]);
    expect((await load()).at(-1)).toContain("Run the tests.");
    expect(project.mem(["harness", "ship", "--approve"]).status).toBe(0);
    const refused = (await load()).at(-1);
    expect(refused).toContain("no VPN");
    expect(refused).not.toContain("Run the tests.");
    expect(await runClient("claude", project, "/ship", [])).toEqual([]);
  });

  test("a subagent's work becomes a draft", async () => {
    const project = installed("claude", {});
    const input = { description: "Rotate", prompt: "Rotate the TLS certificates", run_in_background: false };
    const work = Array.from({ length: 7 }, (_, i) => shell(`echo ${i}`));
    await runClient("claude", project, "delegate it", [{ tool: "Agent", input }, ...work]);
    expect(project.mem(["skills", "drafts"]).stdout).toContain("certificates");
    expectNoFault(project);
  });
});
