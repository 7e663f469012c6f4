import { describe, expect, test } from "vitest";
import { scratchFolder, scratchProject } from "../../../scripts/test-support/scratch.js";

const completion = (summary, more = {}) =>
  JSON.stringify({
    completion_status: "success",
    tool_calls: 6,
    session_id: "s",
    transcript_summary: summary,
    ...more,
  });

function trigger(project, input, options = {}, args = []) {
  const { status, stdout } = project.mem(["skills", "trigger", ...args], { input, ...options });
  return { status, ...JSON.parse(stdout) };
}

test("a task goes from draft to published skill and back", () => {
  const project = scratchProject({ "src/last.json": completion("Generated the release notes for v3") });
  const { skill_name: name, ...first } = trigger(project, completion("Draft the release notes for 2.1"));
  expect(first).toMatchObject({ action: "extract", complexity_score: 4, tool_calls: 6, needs_procedure: true });
  expect(project.mem(["skills", "drafts"]).stdout).toMatch(/0\/3 .* needs a procedure/);
  project.mem([
    "skills",
    "describe",
    "draft-release-notes",
    "--description",
    "Release notes.",
    "--step",
    "Read the log.",
  ]);
  expect(trigger(project, completion("Wrote release notes from the merged PRs")).action).toBe("reinvoke");
  expect(project.memJson(["skills", "invoke", name]).json).toMatchObject({ invocation_count: 2, promoted: false });
  expect(trigger(project, "", { cwd: "src" }, ["last.json"])).toMatchObject({ action: "promote", skill_name: name });
  expect(project.read(`.claude/skills/${name}/SKILL.md`)).toContain("1. Read the log.");
  expect(project.memJson(["skills", "list"]).json.skills).toMatchObject([{ name, stage: "promoted" }]);
  expect(project.mem(["skills", "demote", name, "--dry-run"]).stdout).toBe(`Would demote ${name}\n`);
  expect(project.exists(".claude")).toBe(true);
  expect(project.mem(["skills", "demote", name]).stdout).toContain(`Removed .claude/skills/${name}`);
  expect(project.git("status", "--short", "-uall").split("\n")).toHaveLength(3);
});

describe("trigger prints one JSON reply", () => {
  test.each([
    ["", [], "invalid_input"],
    ['{"tool_calls": 5}', ["--json"], "invalid_input"],
    ["", ["missing.json"], "invalid_input"],
    ["", ["--nope"], "invalid_argument"],
  ])("for %j with %j", (input, args, code) => {
    expect(trigger(scratchProject(), input, {}, args)).toEqual({ status: 2, code, error: expect.any(String) });
  });
});

test("a directive extracts the last run, which is kept outside the project", () => {
  const project = scratchProject();
  expect(trigger(project, completion("Export sales", { tool_calls: 1 }))).toMatchObject({ status: 0, action: "skip" });
  expect(project.git("status", "--short")).toBe("");
  expect(project.memJson(["skills", "extract", "#skill: sales"]).json).toMatchObject({
    action: "manual_extract",
    skill_name: "sales",
  });
});

test("AUTO_SKILL_WORKSPACE names the workspace", () => {
  const project = scratchProject();
  const env = { AUTO_SKILL_WORKSPACE: scratchFolder() };
  const { skill_name: name } = trigger(project, completion("Export sales"), { env });
  expect(project.exists("skills")).toBe(false);
  expect(project.memJson(["skills", "drafts"], { env }).json.drafts).toMatchObject([{ name }]);
});

test("process archives an old draft of the original, and a wrong name gets a suggestion", () => {
  const project = scratchProject({
    "skills/auto-draft/sync-files-0a1b2c/SKILL.md": "# Sync\n",
    "skills/auto-draft/sync-files-0a1b2c/meta.json": '{"created": "2020-01-01T10:00:00.000001", "invocation_count": 1}',
  });
  expect(project.mem(["skills", "process"]).stdout).toMatch(/^Archived sync-files-0a1b2c: idle for \d+ days/);
  expect(project.exists("skills/archive-draft/sync-files-0a1b2c/SKILL.md")).toBe(true);
  expect(project.mem(["skills", "promote", "sync-files"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Restore it first"),
  });
  expect(project.mem(["skills", "restore", "sync-fils"]).stderr).toContain("Did you mean sync-files-0a1b2c?");
});

test("process names a promoted skill that still waits for its steps", () => {
  const project = scratchProject();
  const { skill_name: name } = trigger(project, completion("Export sales"));
  const hint = `mem skills describe ${name}`;
  expect(project.mem(["skills", "promote", name]).stdout).toContain(hint);
  expect(project.mem(["skills", "process"]).stdout).toContain(hint);
});

test("route considers a draft when asked to", () => {
  const project = scratchProject();
  const { skill_name: name } = trigger(project, completion("Export sales", { steps: ["Run the query."] }));
  expect(project.memJson(["route", "export sales"]).json.ranking).toEqual([]);
  expect(project.memJson(["route", "export sales", "--drafts"]).json.skill).toBe(name);
});

test("doctor names a guard that is not approved and a promoted skill without steps", () => {
  const project = scratchProject({
    ".claude/skills/pdf/SKILL.md": "---\nname: pdf\ndescription: Render invoices.\n---\nSteps.\n",
    ".claude/skills/pdf/scripts/harness/pre_check.sh": "echo HARNESS_OK\n",
  });
  const { skill_name: name } = trigger(project, completion("Export sales"));
  project.mem(["skills", "promote", name]);
  const findings = () => project.memJson(["doctor"]).json.findings.filter(({ check }) => check === "skills");
  expect(findings().flatMap(({ code }) => code ?? [])).toEqual(["guard_unapproved", "needs_procedure"]);
  project.mem(["harness", "pdf", "--approve"]);
  project.mem(["skills", "describe", name, "--step", "Run the query."]);
  expect(findings()).toEqual([{ check: "skills", status: "ok", message: "Found 2 skills." }]);
});
