import { createConfig, createInMemoryStorage } from "@mem/core";
import { createRouter, discoverSkills } from "@mem/router";
import { describe, expect, it } from "vitest";
import { LOG, oldEntry, times } from "./support.js";

const skills = [
  { name: "maintenance", description: "Fix bugs and errors in existing source code." },
  { name: "release-notes", description: "Draft release notes from merged pull requests." },
  { name: "pdf", description: "Render reports and invoices as PDF files." },
  { name: "print-shop", description: "Lay out documents for print, such as invoices." },
];

async function open({ entries = [], ...options } = {}) {
  const clock = { time: Date.parse("2026-03-26") };
  const storage = createInMemoryStorage({ files: { [LOG]: entries.map((entry) => `${entry}\n`).join("") } });
  const reopen = () => createRouter({ storage, skills, now: () => new Date(clock.time), ...options });
  const router = await reopen();
  async function log(count, skill, task, outcome) {
    for (let i = 0; i < count; i++) await router.log({ skill, task, outcome });
  }
  return { storage, router, reopen, clock, log };
}

describe("the learning strategy", () => {
  it("starts from the descriptions, and says why", async () => {
    const route = await (await open()).router.route("draft the release notes for 2.1");
    expect(route).toMatchObject({
      skill: "release-notes",
      band: "strong",
      alpha: 0,
      reasons: ["release", "notes", "draft"],
      similar: [],
    });
  });

  it.each(["water the office plants", "", "book a table for the team dinner and send the files to everyone at work"])(
    "finds no good match for %j, and still ranks",
    async (task) => {
      const route = await (await open()).router.route(task);
      expect([route.skill, route.band, route.ranking.length]).toEqual([undefined, "none", 4]);
    },
  );

  it("copes with one skill, and with none", async () => {
    const one = (await open({ skills: [skills[1]] })).router;
    expect([(await one.route("draft the release notes for 2.1")).band, (await one.route("water plants")).band]).toEqual(
      ["strong", "none"],
    );
    expect(await (await open({ skills: [] })).router.route("fix it")).toMatchObject({
      skill: undefined,
      confidence: 0,
      ranking: [],
    });
  });

  it.each([
    ["a topic to a request word", "help tax", "Help desk", "Tax desk"],
    ["a word to a number", "2024 tax", "2024 desk", "Tax desk"],
    ["words that stand together", "credit card", "Credit score, gift card", "Credit card, gift score"],
  ])("prefers %s", async (_, task, weaker, stronger) => {
    const pair = [weaker, stronger].map((description, i) => ({ name: ["left", "right"][i], description }));
    const { ranking } = await (await open({ skills: pair })).router.route(task);
    expect(ranking[0].skill).toBe("right");
  });

  it("learns words that no description has", async () => {
    const { router, log } = await open();
    await log(3, "release-notes", "summarize this sprint for customers", "success");
    const route = await router.route("summarize the last sprint");
    expect(route).toMatchObject({ skill: "release-notes", evidence: { similar: 3, succeeded: 3 } });
    expect(route.ranking[0].experience).toBeGreaterThan(0.8);
    expect(route.similar[0]).toMatchObject({ status: "success", keywords: ["summarize", "sprint", "customers"] });
  });

  it("leaves a failing skill for those tasks alone, and returns to it as the failures age", async () => {
    const { router, log, clock } = await open();
    const best = async (task) => (await router.route(task)).ranking[0].skill;
    expect(await best("render the invoices")).toBe("pdf");
    await log(4, "pdf", "render the invoices", "failure");
    expect([await best("render the invoices"), await best("reports as PDF files")]).toEqual(["print-shop", "pdf"]);
    clock.time += 120 * 86_400_000;
    expect(await best("render the invoices")).toBe("pdf");
  });

  it("trusts a mended skill after a few successes, and a broken one no longer", async () => {
    const { router, log } = await open();
    await log(20, "pdf", "render the invoices", "failure");
    await log(4, "pdf", "render the invoices", "success");
    expect((await router.route("render the invoices")).skill).toBe("pdf");
    await log(20, "pdf", "render the invoices", "success");
    await log(5, "pdf", "render the invoices", "failure");
    expect((await router.route("render the invoices")).skill).not.toBe("pdf");
  });

  it("does not recommend the only candidate when it keeps failing", async () => {
    const { router, log } = await open();
    await log(3, "release-notes", "draft the release notes", "failure");
    expect((await router.route("draft the release notes")).skill).toBeUndefined();
  });

  it("is not confident of a skill that has only failed, on loosely related tasks", async () => {
    const pair = [
      { name: "feat", description: "Add features" },
      { name: "mig", description: "Change the database" },
    ];
    const { router, log } = await open({ skills: pair });
    expect((await router.route("add a feature")).band).toBe("strong");
    for (const thing of ["cart", "wishlist", "search", "coupons", "reviews"])
      await log(1, "feat", `add ${thing}`, "failure");
    expect((await router.route("add a feature")).confidence).toBeLessThan(0.6);
  });

  it("is confident, and calls it close, when two skills both work", async () => {
    const { router, log } = await open({
      skills: ["one", "two"].map((name) => ({ name, description: "Render invoices." })),
    });
    for (const skill of ["one", "two"]) await log(6, skill, "render the invoices", "success");
    expect(await router.route("render the invoices")).toMatchObject({ band: "strong", closeCall: true });
  });

  it("learns from entries that have only a signature", async () => {
    const { router } = await open({
      entries: times(
        4,
        oldEntry({ skill: "print-shop", intent: "deploy", domain: "payment", keywords: ["결제", "배포"] }),
      ),
    });
    expect((await router.route("결제 서비스를 배포해줘")).skill).toBe("print-shop");
    expect((await router.route("deploy the checkout")).ranking[0].skill).toBe("print-shop");
  });

  it("ignores unknown outcomes until a verdict comes", async () => {
    const { router } = await open();
    const before = await router.route("summarize the sprint");
    const { id } = await router.log({ skill: "pdf", task: "summarize the sprint" });
    expect(await router.route("summarize the sprint")).toEqual(before);
    await router.correct(id, { signals: { userPraised: true } });
    expect((await router.route("summarize the sprint")).skill).toBe("pdf");
    await expect(router.correct("exp_1", { outcome: "success" })).rejects.toMatchObject({ code: "run_not_found" });
  });

  it("follows a configured rule until experience contradicts it", async () => {
    const config = createConfig({
      router: { rules: [{ when: { keywords: ["quarterly numbers"] }, skills: { ledger: 0.9 } }] },
    });
    const { router, log } = await open({ config });
    expect(await router.route("send the quarterly numbers")).toMatchObject({
      skill: "ledger",
      band: "strong",
      reasons: ["keyword=quarterly numbers"],
    });
    await log(3, "ledger", "send the quarterly numbers", "failure");
    expect((await router.route("send the quarterly numbers")).skill).toBeUndefined();
    expect(() => createConfig({ router: { rules: [{ when: {}, skills: { a: 2 } }] } })).toThrow(
      "router.rules.0.skills.a must be a number from 0 to 1",
    );
  });

  it("answers alike whether it was open all along or has just read the log", async () => {
    const { router, reopen, storage } = await open();
    const other = await reopen();
    const tasks = ["render invoices", "fix the report bug", "notes for print", "release the PDF"];
    for (let i = 0; i < 90; i++) {
      const run = await other.log({
        skill: skills[i % 3].name,
        task: `${tasks[i % 4]} ${i % 7}`,
        outcome: i % 5 ? "success" : "failure",
      });
      await Promise.all([router.route(tasks[0]), router.route(tasks[1])]);
      if (i % 9 === 0) await other.correct(run, { outcome: "partial" });
    }
    expect(await router.route(tasks[0])).toEqual(await (await reopen()).route(tasks[0]));
    await storage.update(LOG, () => new TextEncoder().encode(times(200, oldEntry()).join("\n")));
    expect(await router.route("login token")).toEqual(await (await reopen()).route("login token"));
  });
});

describe("discovery", () => {
  const file = (description) => `---\ndescription: ${description}\n---\n`;

  it("finds the usual places, and leaves out drafts and what is inside a skill", async () => {
    const storage = createInMemoryStorage({
      files: {
        "tools/skills/own/SKILL.md": file("configured"),
        "skills/auto/release-notes/SKILL.md": file("promoted"),
        "skills/auto-draft/draft/SKILL.md": file("draft"),
        ".claude/skills/release-notes/SKILL.md": file("published"),
        ".claude/skills/pdf/SKILL.md": Buffer.from(`\uFEFF${file("project").replaceAll("\n", "\r\n")}`, "utf16le"),
        ".claude/skills/pdf/examples/SKILL.md": file("example"),
        ".claude/skills/broken/SKILL.md": "---\nname: broken\n",
        ".agents/skills/team/lint/skill.md": file("nested"),
      },
    });
    const home = createInMemoryStorage({
      files: { ".claude/skills/pdf/SKILL.md": file("hidden"), ".codex/skills/mine/SKILL.md": file("personal") },
    });
    const found = await discoverSkills({
      storage,
      home,
      config: createConfig({ router: { skillDirs: ["tools/skills"] } }),
    });
    expect(found.skills.map(({ description }) => description)).toEqual([
      "configured",
      "promoted",
      "project",
      "nested",
      "personal",
    ]);
    expect(found.diagnostics).toMatchObject([{ file: ".claude/skills/broken/SKILL.md", line: 1 }]);
  });

  it("offers a promoted skill unasked", async () => {
    const storage = createInMemoryStorage({
      files: { "skills/auto/release-notes/SKILL.md": file("Write up what changed in a version.") },
    });
    expect((await (await createRouter({ storage })).route("draft the release notes for 2.1")).skill).toBe(
      "release-notes",
    );
  });
});
