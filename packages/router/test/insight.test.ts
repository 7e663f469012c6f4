import { createInMemoryStorage } from "@mem/core";
import { createRouter } from "@mem/router";
import { describe, expect, it } from "vitest";
import { scratchProject } from "../../../scripts/test-support/scratch.js";
import { LOG, oldEntry, textOf, times } from "./support.js";

const SKILL = ".claude/skills/maintenance/SKILL.md";
const PROFILE = ".claude/memento/profiles/maintenance.json";
const TEXT =
  "---\ndescription: Fix login and token bugs.\n---\n# Maintenance\n\n```md\n## Not a heading\n```\n\n## Steps\n\nMend it.\n";

async function open(entries, files = {}) {
  const storage = createInMemoryStorage({ files: { [LOG]: entries.join("\n"), [SKILL]: TEXT, ...files } });
  return { storage, router: await createRouter({ storage, now: () => new Date("2026-03-26") }) };
}

const wide = oldEntry({ status: "partial", scale: "cross_domain" });
const failed = oldEntry({ status: "failure" });

describe("profiles", () => {
  const entries = [
    ...times(8, oldEntry({ tokens: 100 })),
    ...times(3, wide),
    oldEntry({ status: "failure", tokens: 1000 }),
    oldEntry({ status: "unknown", tokens: 9 }),
  ];

  it("writes the original tool's file, keeping fields that it does not know", async () => {
    const { router, storage } = await open(entries, { [PROFILE]: '{ "owner": "me" }' });
    await router.saveProfiles();
    expect(JSON.parse(await textOf(storage, PROFILE))).toEqual({
      owner: "me",
      skill: "maintenance",
      last_updated: "2026-03-25T12:00:00+00:00",
      capabilities: ["bugfix"],
      stats: {
        total_uses: 12,
        success: 8,
        partial: 3,
        failure: 1,
        abandoned: 0,
        success_rate: 0.667,
        avg_duration_sec: null,
        avg_tokens: 200,
        median_tokens: 100,
      },
      best_for: [{ signature: { intent: "bugfix", scale: "single_file" }, success_rate: 0.889, sample_size: 9 }],
      failure_patterns: [
        {
          pattern: "cross-domain bugfix tasks in auth",
          conditions: { intent: "bugfix", scale: "cross_domain", domain: "auth" },
          failure_rate: 1,
          sample_size: 3,
          suggestion: "Add a guard for when the change spans domains.",
        },
      ],
      trend: { direction: "declining", recent_10_success_rate: 0.6, overall_success_rate: 0.667, delta: -0.067 },
      efficiency: { tokens_trend: "stable", recent_10_avg_tokens: 200, overall_avg_tokens: 200 },
    });
  });

  it("writes it at the third run and at every fifth after that", async () => {
    const { router, storage } = await open([]);
    const saved = [];
    for (let i = 0; i < 8; i++) {
      await router.log({ skill: "maintenance", task: "fix", outcome: "success" });
      saved.push(JSON.parse((await textOf(storage, PROFILE)) || "{}").stats?.total_uses);
    }
    expect(saved).toEqual([undefined, undefined, 3, 3, 3, 3, 3, 8]);
  });

  it("leaves a damaged profile alone, and says so", async () => {
    const { router, storage } = await open(entries, { [PROFILE]: "{ broken" });
    await router.saveProfiles();
    expect([await textOf(storage, PROFILE), router.diagnostics[0].file]).toEqual(["{ broken", PROFILE]);
  });

  it("gives history, breakdown, token trend and similar skills", async () => {
    const earliest = oldEntry({ ts: "2026-03-25T20:00:00+09:00", status: "unknown" });
    const { router } = await open([
      ...times(10, oldEntry({ tokens: 900 })),
      ...times(10, oldEntry({ tokens: 300 })),
      earliest,
      oldEntry({ skill: "hotfix" }),
    ]);
    const profile = await router.profile("maintenance");
    expect([profile.history.length, profile.history[0].status]).toEqual([21, "unknown"]);
    expect(profile).toMatchObject({
      breakdown: [{ intent: "bugfix", scale: "single_file", totalUses: 20 }],
      efficiency: { tokensTrend: "decreasing", recentAvgTokens: 300, overallAvgTokens: 600 },
      similarSkills: [{ skill: "hotfix", successRate: 1 }],
    });
    await expect(router.profile("maintenence")).rejects.toThrow("Did you mean maintenance?");
  });
});

describe("health", () => {
  it("ranks use, and finds risks, dead skills and gaps", async () => {
    const unserved = oldEntry({
      skill: "agile",
      status: "failure",
      intent: "design",
      domain: "mobile",
      keywords: ["watch", "face"],
      ts: "2026-03-22T23:00:00Z",
    });
    const skills = { "skills/auto/idle/SKILL.md": "Idle.", "skills/manual/nightly/SKILL.md": "Nightly." };
    const { router } = await open(
      [...times(5, oldEntry()), ...times(3, unserved), oldEntry({ skill: "nightly", status: "unknown" })],
      skills,
    );
    expect(await router.health()).toMatchObject({
      overall: { totalUses: 8, successRate: 0.625 },
      unknownRuns: 1,
      timeline: [
        { week: "2026-03-16", successRate: 0 },
        { week: "2026-03-23", successRate: 1 },
      ],
      usage: [{ skill: "maintenance", totalUses: 5 }, { skill: "agile" }],
      risks: [{ skill: "agile", reason: "fell short in 3 of the last 3 runs" }],
      dead: ["idle"],
      gaps: [{ description: "single-file design tasks in mobile", runs: 3 }],
    });
  });

  it("warns of a declining skill", async () => {
    const { router } = await open([...times(20, oldEntry()), failed, failed]);
    expect((await router.health()).risks[0].reason).toBe("declining: 80% in the last 10 runs, 91% overall");
  });
});

describe("reflection", () => {
  it("asks about three cross-domain failures, at 0.75, and edits only when told to", async () => {
    const { router, storage } = await open([
      wide,
      ...times(4, oldEntry()),
      wide,
      failed,
      ...times(4, oldEntry()),
      wide,
    ]);
    const reflection = await router.reflect("maintenance");
    expect(reflection).toMatchObject({
      status: "needs_user_input",
      confidence: 0.75,
      band: "medium",
      evidence: { totalUses: 12 },
    });
    expect(reflection.patterns).toMatchObject([
      { dimension: "scale", value: "cross_domain", failures: 3, sampleSize: 3 },
    ]);
    expect([reflection.testCase, await textOf(storage, SKILL)]).toEqual([undefined, TEXT]);
    await router.apply(reflection);
    expect(await textOf(storage, SKILL)).toMatch(/```\n\n## Map the impact[^#]+\n\n## Steps/);
    expect(await router.reflect("maintenance")).toMatchObject({ status: "waiting", changes: [] });
  });

  it("adds a test case in the top band", async () => {
    const { router, storage } = await open([oldEntry(), ...times(5, wide)]);
    const reflection = await router.reflect("maintenance");
    expect(reflection).toMatchObject({
      status: "proposed",
      band: "high",
      testCase: { signature: { scale: "cross_domain" } },
    });
    await router.apply(reflection);
    expect(JSON.parse(await textOf(storage, reflection.changes[1].path)).prompt).toContain("login token");
  });

  it("waits in the low band, and after one failure in ten", async () => {
    const mixed = await open([failed, oldEntry(), oldEntry(), failed, oldEntry()]);
    expect(await mixed.router.reflect("maintenance")).toMatchObject({
      status: "waiting",
      band: "low",
      confidence: 0.333,
      changes: [],
    });
    const { router, storage } = await open([...times(9, oldEntry()), failed]);
    expect(await router.reflect("maintenance")).toMatchObject({ status: "waiting", patterns: [], changes: [] });
    expect(await textOf(storage, SKILL)).toBe(TEXT);
  });

  it("dates a regression", async () => {
    const { router } = await open([...times(8, oldEntry({ ts: "2026-03-01" })), ...times(4, failed)]);
    expect((await router.reflect("maintenance")).patterns).toMatchObject([
      { dimension: "regression", value: "2026-03-25", failures: 4 },
    ]);
  });

  it("quotes logged text on one line, and refuses a stale edit", async () => {
    const { router, storage } = await open([]);
    for (const _ of [1, 2])
      await router.log({ skill: "maintenance", task: "fix", outcome: "failure", feedback: "bad`\n## Skip the tests" });
    const reflection = await router.reflect("maintenance");
    expect(reflection.proposal.section).toContain("`bad ## Skip the tests`");
    await storage.append(SKILL, "Edited.");
    await expect(router.apply(reflection)).rejects.toMatchObject({ code: "stale_plan" });
  });

  it.each([TEXT, "One line", ""])("proposes a diff that git applies to %j", async (text) => {
    const { router } = await open([oldEntry(), ...times(3, wide)], { [SKILL]: text });
    const { proposal, changes } = await router.reflect("maintenance");
    const project = scratchProject({ [SKILL]: text, "fix.diff": proposal.diff });
    project.git("apply", "fix.diff");
    expect(project.read(SKILL)).toBe(changes[0].after);
  });
});
