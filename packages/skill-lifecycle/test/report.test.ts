import { createHash } from "node:crypto";
import { complexityScore, parseCompletion, parseDirective } from "@mem/skill-lifecycle";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DAY, PROCEDURE, withDraft, workspace } from "./support.js";

const VALID_NAME = /^(?!.*[A-Z])[\p{L}\p{N}\p{M}]+(?:-[\p{L}\p{N}\p{M}]+)*$/u;

describe("thresholds", () => {
  test.each([
    [{ toolCalls: 3 }, 2],
    [{ toolCalls: 5 }, 4],
    [{ toolCalls: 40 }, 5],
    [{ toolCalls: 3, multiDomain: true }, 4],
    [{ toolCalls: 40, multiDomain: true, errorRecovery: true }, 9],
    [{ toolCalls: [{ name: "Bash", error: "no" }, { name: "Bash" }] }, 3],
    [{ toolCalls: [{ name: "Bash" }, { name: "Edit" }, { name: "WebFetch" }] }, 4],
  ])("%j scores %i", (run, score) => expect(complexityScore(run)).toBe(score));

  test.each([
    [{ toolCalls: 4 }, "below_threshold"],
    [{ toolCalls: 2, multiDomain: true, errorRecovery: true }, "below_threshold"],
    [{ status: "failed" }, "not_successful"],
    [{ status: "timeout", force: true }, "not_successful"],
  ])("%j is skipped and writes nothing", async (more, code) => {
    const { complete, paths } = workspace();
    expect(await complete("Draft the release notes", more)).toMatchObject({ action: "skip", code });
    expect(await paths()).toEqual([]);
  });

  test("both can be set", async () => {
    expect((await workspace({ complexityThreshold: 6 }).complete("Export sales")).action).toBe("skip");
    const lenient = workspace({ complexityThreshold: 1, minToolCalls: 1 });
    expect((await lenient.complete("Export sales", { toolCalls: 1 })).action).toBe("extract");
  });
});

describe("the same task again", () => {
  test("four wordings make one published skill, and a near miss gets its own draft", async () => {
    const { complete, read, stages } = workspace();
    const first = await complete("Draft the release notes for 2.1");
    const name = first.skill.name;
    expect(name).toMatch(/^draft-release-notes-[0-9a-f]{6}$/);
    const other = await complete("Delete the old release branches");
    const actions = [
      await complete("Wrote release notes for version 2.2 from the merged PRs", { procedure: PROCEDURE }),
      await complete("prepare notes for the 2.3 release"),
      await complete("Generated the v3 release notes and listed the breaking changes"),
    ].map(({ action }) => action);
    expect(actions).toEqual(["reinvoke", "reinvoke", "promote"]);
    expect(await stages()).toEqual({ [name]: "promoted", [other.skill.name]: "draft" });
    for (const host of [".claude", ".agents"]) {
      const text = await read(`${host}/skills/${name}/SKILL.md`);
      expect(text).toContain(`---\nname: "${name}"\ndescription: "${PROCEDURE.description}"\n---\n`);
      expect(text).toContain("2. Group them by label.");
    }
  });

  test.each([
    ["Add a database migration for orders", "Created a DB migration that adds an email column", true],
    ["Rotate the TLS certificates", "TLS certificate renewal for the staging domain", true],
    ["运行数据库迁移并检查结果", "运行数据库迁移然后检查结果", true],
    ["Rotated the TLS certificates on the load balancer", "Load balancer TLS certificate rotation", true],
    ["Convert the invoices to PDF", "Invoice PDF conversion", true],
    ["Revert the search service", "Roll the search service back to v4", true],
    ["Updated the npm dependencies", "Upgrade outdated npm packages", true],
    ["Migrate the postgres users table", "Back up the postgres users table", false],
    ["Spin up the demo cluster", "Tear down the demo cluster", false],
    ["운영 서버 배포", "회의록 요약", false],
    ["Draft the release notes", "Translate the release notes into German", false],
    ["Draft the release notes", "Fix a typo in the release notes page footer", false],
    ["Fix a bug in the login form", "Fix a bug in the invoice export", false],
    ["Add a feature flag", "Remove a feature flag", false],
    ["", "", false],
  ])("%s / %s: %s", async (first, second, same) => {
    const { complete } = workspace();
    await complete(first);
    expect((await complete(second)).action).toBe(same ? "reinvoke" : "extract");
  });

  test("what recurs in a skill's wordings weighs more than one run's circumstances", async () => {
    const { complete } = workspace();
    await complete("Export the sales report");
    await complete("Export the sales report as CSV for the finance team in Berlin");
    expect((await complete("Export the Berlin finance team CSV")).action).toBe("extract");
  });

  test("one run counts once, however it is reported", async () => {
    const { complete, skills } = workspace();
    const { skill } = await complete("Draft the release notes", { sessionId: "a" });
    expect((await complete("Draft the release notes", { sessionId: "a" })).code).toBe("already_counted");
    expect((await complete("Write the release notes", { sessionId: "a" })).action).toBe("reinvoke");
    expect((await skills.invoke(skill.name, { runId: "r" })).counted).toBe(true);
    expect(await complete("Quite other words", { runId: "r" })).toMatchObject({
      code: "already_counted",
      skill: { invocationCount: 2 },
    });
  });

  test("a failed run counts against the skill", async () => {
    const { complete } = await withDraft();
    const { skill } = await complete("Write the release notes", { status: "failed" });
    expect(skill).toMatchObject({ invocationCount: 0, failureCount: 1 });
  });
});

describe("privacy", () => {
  test("only three words and the tags reach the disk", async () => {
    const { complete, dump } = workspace();
    const token = `ghp_${"a1B2".repeat(9)}`;
    const summary = `Export ${token} the sales report for Zanzibar Holdings, mail kim@example.com, see /srv/quokka/x`;
    const toolCalls = Array.from({ length: 7 }, () => ({ name: "Bash", input: { command: "cat wombat.txt" } }));
    await complete(summary, { sessionId: "session-aardvark", runId: "run-capybara", toolCalls, tags: ["finance"] });
    await complete("Export the sales report of Narwhal Ltd");
    const stored = await dump();
    expect(stored).not.toMatch(/ghp|a1b2|zanzibar|holdings|kim|quokka|wombat|aardvark|capybara|narwhal/i);
    expect(stored).toContain("finance");
    expect(stored).toContain(createHash("sha256").update("session-aardvark").digest("hex").slice(0, 16));
  });

  test("a supplied procedure is masked", async () => {
    const { complete, dump } = workspace();
    await complete("Deploy", {
      procedure: { steps: ["export DEPLOY_TOKEN=abc123def456", "rotate the token monthly"] },
    });
    expect(await dump()).toContain("1. export DEPLOY_TOKEN=[REDACTED]\n2. rotate the token monthly");
  });

  test("any name or summary gives a valid name inside the drafts folder", async () => {
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("../../manual/x", "/etc/x", "a\\..\\b", "x".repeat(300)),
    );
    const property = fc.asyncProperty(text, text, async (name, summary) => {
      const { complete, paths } = workspace();
      const { skill } = await complete(summary, { name: /[a-z]/i.test(name) ? name : undefined });
      expect(skill.name).toMatch(VALID_NAME);
      expect(skill.name.length).toBeLessThanOrEqual(64);
      expect(await paths()).toEqual(["SKILL.md", "meta.json"].map((file) => `skills/auto-draft/${skill.name}/${file}`));
    });
    await fc.assert(property, { seed: 7, numRuns: 100 });
    await expect(workspace().complete("x", { name: "../.." })).rejects.toMatchObject({ code: "invalid_argument" });
    await expect(workspace().skills.invoke("../manual/x")).rejects.toMatchObject({ code: "skill_not_found" });
  });
});

describe("the queue", () => {
  test("says so when 50 are pending, still counts uses, and makes room from idle drafts", async () => {
    const { complete, clock, paths } = workspace();
    for (let i = 0; i < 50; i++) await complete("", { name: `job-${i}` });
    expect(await complete("Export sales")).toMatchObject({ code: "queue_full", reason: expect.stringContaining("50") });
    expect(await paths("scripts")).toEqual([]);
    expect((await complete("", { name: "job-3" })).action).toBe("reinvoke");
    clock.time += 7 * DAY;
    expect((await complete("Export sales")).action).toBe("extract");
  });

  test("entries that the original left behind become drafts, and its file stays", async () => {
    const { write, read, change, complete, stages } = workspace();
    const file = "scripts/skill-extraction-queue.json";
    await write(file, JSON.stringify([{ action: "extract", skill_name: "sync-files-0a1b2c", tool_calls: 6 }]));
    await change();
    expect(await stages()).toEqual({ "sync-files-0a1b2c": "draft" });
    await complete("Export sales");
    expect(JSON.parse(await read(file))).toEqual([]);
  });
});

describe("directives", () => {
  test.each([
    ["thanks. #skill: release-notes.", { name: "release-notes" }],
    ["#Skill:FORCE", {}],
    ["type `#skill: name` to save it", undefined],
    ["#skill: <name>", undefined],
    ["#skill:\nnext line", undefined],
  ])("%j", (text, directive) => expect(parseDirective(text)).toEqual(directive));

  test("extract the last run, though it was below the thresholds", async () => {
    const { complete, skills } = workspace();
    await expect(skills.extractLast()).rejects.toMatchObject({ code: "no_last_run" });
    await complete("Export the sales report", { toolCalls: 1 });
    expect((await skills.extractLast({})).action).toBe("manual_extract");
    expect((await skills.extractLast({})).code).toBe("already_counted");
    expect((await skills.extractLast({ name: "Sales Export" })).skill.name).toBe("sales-export");
    expect((await complete("Export the sales report again")).skill.name).toBe("sales-export");
  });

  test("work inside a summary", async () => {
    const { skill } = await workspace().complete("Tidy up #skill: tidy", { toolCalls: 0 });
    expect(skill.name).toBe("tidy");
  });
});

test("parseCompletion reads loose spellings, and throws nothing but invalid_input", () => {
  expect(
    parseCompletion({ Completion_Status: "Success", tool_calls: "6", multi_domain: "True", tags: "a, b" }),
  ).toMatchObject({ status: "success", toolCalls: 6, multiDomain: true, tags: ["a", "b"] });
  expect(() => parseCompletion({ completion_status: "success", tool_calls: -1 })).toThrow(/tool_calls/);
  const key = fc.constantFrom("tool_calls", "tags", "steps", "session_id", "multi_domain", "completion_status");
  const property = fc.property(fc.dictionary(key, fc.jsonValue()), (fields) => {
    try {
      expect(parseCompletion({ completion_status: "success", ...fields }).status).toBe("success");
    } catch (error) {
      expect(error.code).toBe("invalid_input");
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});
