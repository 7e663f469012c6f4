import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";

const SKILL = ".claude/skills/maintenance/SKILL.md";
const LOG = ".claude/memento/experience.jsonl";
const TEXT = "---\r\nname: maintenance\r\ndescription: Fix bugs in source code.\r\n---\r\n\r\n## Steps\r\n";
const equipped = ["bash", "python3"].every((tool) => spawnSync(tool, ["--version"]).status === 0);

const entries = (count, status, scale) => {
  const entry = { id: "exp_20260325_001", ts: "2026-03-25", skill: "maintenance", outcome: { status } };
  return `${JSON.stringify({ ...entry, task_signature: { intent: "bugfix", scale, keywords: ["login"] } })}\n`.repeat(
    count,
  );
};
const struggling = () =>
  scratchProject({
    [SKILL]: TEXT,
    [LOG]: entries(3, "success", "single_file") + entries(3, "partial", "cross_domain"),
  });

describe("mem log and mem route", () => {
  it("logs, corrects and routes from any folder, with the user's own skills", () => {
    const { mem, memJson, home, git, commit } = scratchProject({ [SKILL]: TEXT, "src/auth/a.ts": "" });
    writeFiles(home, { ".claude/skills/digest/SKILL.md": "Writes digests." });
    const { json } = memJson(
      ["log", "digest", "summarize", "the sprint", "--files", "a.ts", "--context", "task_count=3"],
      { cwd: "src/auth" },
    );
    expect(json).toMatchObject({
      outcome: { status: "unknown" },
      task_signature: { domain: "auth" },
      context: { task_count: 3 },
    });
    expect(mem(["log", "--correct", json.id, "--feedback", "좋아"]).stdout).toContain(
      "Corrected digest: success (very high confidence)",
    );
    commit();
    expect(memJson(["route", "summarize the sprint"]).json).toMatchObject({
      skill: "digest",
      close_call: false,
      evidence: { succeeded: 1 },
    });
    expect(mem(["route", "fix bugs", "--strategy", "memento"]).stdout).toMatch(
      /^maintenance \(confidence 0\.\d\d, \w+\)\n {2}Rule match/,
    );
    expect(mem(["route", "water the plants"]).stdout).toContain("No good match");
    expect(git("status", "--short")).toBe("");
  });

  it("explains wrong usage, and writes nothing", () => {
    const { mem, exists } = scratchProject();
    expect(mem(["log", "a"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Name the skill and its task"),
    });
    expect(mem(["log", "a", "b", "--signal", "happy"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("user_proceeded"),
    });
    expect(mem(["route", "anything"]).stdout).toContain("No skills found");
    expect(exists(".claude")).toBe(false);
  });
});

describe("mem health, profile and reflect", () => {
  it("shows the dashboard, warns of a damaged line, and saves profiles", () => {
    const { mem, memJson, read, write } = struggling();
    write({ [LOG]: `${read(LOG)}oops\n` });
    const { stdout, stderr, status } = mem(["health"]);
    expect(stdout).toMatch(/maintenance +6 +█████░░░░░ 50% +✓✓✓~~~[\s\S]+Risk watch\n +maintenance/);
    expect([status, stderr]).toEqual([0, expect.stringContaining(`${LOG}:7`)]);
    expect(memJson(["profile", "maintenance"]).json).toMatchObject(
      JSON.parse(read(".claude/memento/profiles/maintenance.json")),
    );
  });

  it("edits a skill only with --apply, and keeps its line ends", () => {
    const { mem, memJson, read } = struggling();
    expect(memJson(["reflect", "maintenance"])).toMatchObject({
      status: 3,
      json: { status: "needs_user_input", confidence: 0.75 },
    });
    expect(read(SKILL)).toBe(TEXT);
    expect(mem(["reflect", "maintenance", "--apply"]).stdout).toContain(`Wrote ${SKILL}`);
    expect(read(SKILL)).toContain("## Map the impact of cross-domain changes first\r\n");
  });
});

describe.skipIf(!equipped)("mem harness", () => {
  it("goes from logged failures to a guard that blocks once it is approved", () => {
    const { mem, memJson, exists } = scratchProject({ [SKILL]: TEXT });
    const fail = () =>
      mem(["log", "maintenance", "fix it", "--feedback", "No, never edit vendor/", "--files", "vendor/a.js"]);
    const verify = (file) => mem(["harness", "maintenance", "--run", "verify_action", "--files", file]);
    fail();
    expect(mem(["harness", "maintenance"]).stdout).toContain("No guard for maintenance");
    fail();
    expect(memJson(["harness", "maintenance", "--dry-run"]).json.checks).toMatchObject([
      { trial: { caught: 2, false_alarms: 0 } },
    ]);
    expect(exists(".claude/skills/maintenance/scripts")).toBe(false);
    expect(mem(["harness", "maintenance"]).stdout).toContain(
      "Installed .claude/skills/maintenance/scripts/harness/verify_action.py",
    );
    expect(verify("vendor/b.js").status).toBe(3);
    mem(["harness", "maintenance", "--approve"]);
    expect(verify("vendor/b.js")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("block vendor is off limits."),
    });
    expect(verify("src/b.js")).toMatchObject({ status: 0, stdout: "ok\n" });
  });
});
