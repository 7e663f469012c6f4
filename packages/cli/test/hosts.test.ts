import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ENABLED_CONFIG, type Scratch, scratchProject } from "../../../scripts/test-support/scratch.js";
import { call, hook, rule } from "./hook-support.js";
import { projectWithMem } from "./setup-support.js";

const SETTINGS = ".claude/settings.json";
const LOCAL = ".claude/settings.local.json";
const BLOCK = rule("no-force", "git push.*--force", "enforce: block");

function problemsOf(project: Scratch) {
  const { status, json } = project.memJson(["doctor"]);
  const problems = json.findings.filter((finding: { status: string }) => finding.status !== "ok");
  for (const { fix } of problems) expect(fix).toMatch(/\w/);
  return { status, codes: problems.map(({ code }: { code: string }) => code), problems };
}

test("install registers a command that works, and uninstall leaves git clean", () => {
  const project = projectWithMem({ ...BLOCK, [SETTINGS]: '{\n    "model": "opus"\n}\n', "src/a.ts": "" }, "my shop");
  project.commit();
  expect(project.mem(["install", "--host", "claude", "--mcp", "--dry-run"]).stdout).toContain(
    `Would write ${SETTINGS}`,
  );
  expect(project.git("status", "--porcelain")).toBe("");

  expect(project.mem(["install", "--host", "claude", "--mcp"], { cwd: "src" }).status).toBe(0);
  const { command } = JSON.parse(project.read(SETTINGS)).hooks.PreToolUse[0].hooks[0];
  const options = { shell: true, cwd: project.root, env: project.env, input: call(project, "git push --force") };
  expect(String(spawnSync(command, options).stdout)).toContain('"deny"');
  expect(JSON.parse(project.read(".mcp.json")).mcpServers.mem.args.at(-1)).toBe("mcp");
  expect(project.git("status", "--porcelain", "-uall")).toMatch(/\.claude\/skills\/[\w-]+\/SKILL\.md/);
  expect(project.memJson(["install", "--host", "claude"]).json).toMatchObject({ mcp: true, changes: [] });

  project.mem(["uninstall", "--host", "claude"]);
  expect(project.git("status", "--porcelain")).toBe("");
});

test("unparsable settings, a missing host and the home folder are refused", () => {
  const project = scratchProject({ [SETTINGS]: '{\n"hooks": {' });
  const { status, json } = project.memJson(["install", "--host", "claude"]);
  expect({ status, json }).toMatchObject({
    status: 1,
    json: { code: "invalid_settings", error: expect.stringContaining(":2:") },
  });
  expect(project.read(SETTINGS)).toBe('{\n"hooks": {');
  expect(scratchProject().mem(["install"]).status).toBe(2);
  expect(project.mem(["install", "--host", "claude"], { cwd: "../home" }).stderr).toContain("home folder");
});

test("doctor passes a sound installation for every host, by firing a test event through each", () => {
  const project = scratchProject({ ...ENABLED_CONFIG, ...BLOCK });
  for (const host of ["claude", "codex", "gemini", "cursor", "copilot", "opencode"])
    project.mem(["install", "--host", host]);
  const { status, stdout } = project.mem(["doctor"]);
  expect(stdout.match(/blocked a test call/g)).toHaveLength(6);
  expect({ status, last: stdout.trim().split("\n").at(-1) }).toEqual({ status: 0, last: "All is well." });
});

test("doctor names a bad pattern, a moved Node, a missing event and a bad config", () => {
  const project = scratchProject({ ...BLOCK, ...rule("broken", "(unclosed") });
  project.mem(["install", "--host", "claude"]);
  const settings = JSON.parse(
    project.read(LOCAL).replaceAll(JSON.stringify(process.execPath).slice(1, -1), "/gone/node"),
  );
  delete settings.hooks.Stop;
  project.write({ [LOCAL]: JSON.stringify(settings) });
  const { status, codes, problems } = problemsOf(project);
  expect(status).toBe(1);
  expect(codes).toEqual(expect.arrayContaining(["missing_hooks", "stale_command"]));
  expect(problems[0].message).toContain("broken.md");

  project.mem(["install", "--host", "claude"]);
  project.write({
    ...rule("broken", "terraform destroy"),
    ".crux/crux-memories.json": '{ "hooks": { "guards": "maybe" } }',
  });
  expect(problemsOf(project)).toMatchObject({ status: 1, codes: ["invalid_config"] });
});

test("doctor never runs a command that the repository wrote", () => {
  const command = "touch ran; mem-hook --host claude";
  const project = scratchProject({ [SETTINGS]: JSON.stringify({ hooks: { Stop: [{ hooks: [{ command }] }] } }) });
  project.write({ [SETTINGS]: project.read(SETTINGS).replace("touch ran", `touch ${project.root}/ran`) });
  expect(problemsOf(project).codes).toContain("stale_command");
  expect(project.exists("ran")).toBe(false);
});

test("--global-lessons turns the digest on for this user, and off again", () => {
  const project = scratchProject();
  const ask = (session_id: string) =>
    hook(
      project,
      JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id, prompt: "retry the Stripe webhook" }),
    );
  project.mem(["install", "--host", "claude", "--global-lessons"]);
  expect(problemsOf(project).codes).toContain("no_digest");
  const lessons = [{ project: "api", main_root: "/api", title: "Stripe retries each webhook" }];
  writeFileSync(join(project.home, ".local/state/mem/global-digest.json"), JSON.stringify({ version: 1, lessons }));
  expect(ask("one")).toContain("Stripe retries each webhook (api)");
  project.mem(["install", "--host", "claude", "--no-global-lessons"]);
  expect(ask("two")).toBe("");
});
