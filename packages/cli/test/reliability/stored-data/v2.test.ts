// These are the formats that release 0.2.0 adds. If this fails, mend the product, never the fixture.
import { BUILT_IN_HOSTS } from "@mem/hooks";
import { expect, test } from "vitest";
import { open } from "./open.js";
import { withTenant } from "./portable.js";

const shell = (command: string) => ({ tool_name: "Bash", tool_input: { command } });

test("conditions, blocks and the files that a lesson names", () => {
  const { project, json, hook } = open("v2");
  expect(json("list").diagnostics).toEqual([]);
  expect(hook({ hook_event_name: "PreToolUse", ...shell("npm publish") })).toContain('"deny"');
  expect(hook({ hook_event_name: "SessionStart", source: "startup", session_id: "new" })).toContain("Tasks are listed");
  const stale = () => project.mem(["doctor"]).stdout.includes("tasks-are-listed-in-package-json");
  expect(stale()).toBe(false);
  project.write({ "package.json": "{}" });
  expect(stale()).toBe(true);
});

test("imported rules keep the agent's condition, and a forgotten one stays away", () => {
  const { project, json, hook } = open("v2");
  json("import --yolo");
  expect(project.git("status", "--porcelain")).toBe("");
  const tool_input = { file_path: `${project.root}/src/price.ts`, content: "parseFloat(price)" };
  expect(hook({ hook_event_name: "PreToolUse", tool_name: "Write", tool_input })).toContain("whole cents");

  project.write({ "AGENTS.md": project.read("AGENTS.md").replace("Prisma writes them", "Prisma rewrites them") });
  json("import --yolo");
  expect(json("show never-edit-files-in-generated-prisma-writes-them").title).toContain("rewrites");
});

test("personal lessons, the inbox, and a proposal that was dropped", () => {
  const { project, json, hook } = open("v2");
  const failure = { ...shell("pytest"), error: "bash: pytest: command not found" };
  expect(hook({ hook_event_name: "PostToolUseFailure", ...failure })).toContain("uv run pytest");
  json(`learn ${project.home}/chats`);
  const { stdout } = project.mem(["review"]);
  expect(stdout).toContain("Never edit the changelog by hand");
  expect(stdout).not.toContain("tabs");
});

test("a conversation goes on from a failure to its fix", () => {
  const { json, hook } = open("v2");
  const fix = { ...shell("bundle exec rspec"), tool_response: { stdout: "4 examples, 0 failures" } };
  hook({ hook_event_name: "PostToolUse", session_id: "open", ...fix });
  expect(json("list").memories.map(({ title }) => title)).toContain("Run `rspec` as `bundle exec rspec`");
});

test("a run whose text stays with its user", () => {
  const { project, json } = open("v2");
  expect(project.read(".claude/memento/experience.jsonl")).not.toContain("rounds up");
  expect(json("profile debug").history).toMatchObject([
    {
      task_terms: "find basket total wrong",
      outcome: { status: "failure", user_feedback: "No, that is wrong. It still rounds up." },
    },
  ]);
});

test("a tenant's memories", () => {
  const { project } = open("v2");
  expect(withTenant(project, `await tenant.show("deploy-to-staging-first")`)).toMatchObject({
    title: "Deploy to staging first",
  });
});

test("each host's shared settings are known for ours, and can be removed", () => {
  const { project, json } = open("v2");
  const files = Object.values(BUILT_IN_HOSTS).map(({ layout }) => layout.hooksFile);
  expect(files.filter(project.exists)).toHaveLength(6);
  for (const host of Object.keys(BUILT_IN_HOSTS)) json(`uninstall --host ${host}`);
  expect([...files, ".mcp.json", ".github/mcp.json", "opencode.json"].filter(project.exists)).toEqual([]);
});
