import { createInMemoryStorage } from "@mem/core";
import { describe, expect, test } from "vitest";
import { DAY, PROCEDURE, withDraft, withPromoted, workspace } from "./support.js";

const NAME = "release-notes";
const COPY = `.claude/skills/${NAME}/SKILL.md`;

describe("promotion", () => {
  test("comes with the third success, and takes every file", async () => {
    const { skills, write, read, storage, paths } = await withDraft();
    await write(`skills/auto-draft/${NAME}/assets/logo.bin`, [0, 255, 13, 10]);
    const promoted = [];
    for (const status of ["success", "failed", "success", "timeout", "success"]) {
      promoted.push((await skills.invoke(NAME, { status })).promoted);
    }
    expect(promoted).toEqual([false, false, false, false, true]);
    expect(await paths("skills")).toEqual(
      ["SKILL.md", "assets/logo.bin", "meta.json", "promotion.json"].map((file) => `skills/auto/${NAME}/${file}`),
    );
    expect([...(await storage.read(`.agents/skills/${NAME}/assets/logo.bin`))]).toEqual([0, 255, 13, 10]);
    expect(await read(`.agents/skills/${NAME}/meta.json`)).toBeUndefined();
    expect(JSON.parse(await read(`skills/auto/${NAME}/promotion.json`))).toEqual({
      promoted_at: expect.stringMatching(/^2026-03-0\dT[\d:]{8}\.\d{6}$/),
      original_created: expect.stringMatching(/^2026-03-0/),
      final_invocation_count: 3,
    });
  });

  test("follows its settings", async () => {
    const { skills, paths } = await withDraft({ promoteThreshold: 1, publishTo: [] });
    expect((await skills.invoke(NAME)).promoted).toBe(true);
    expect(await paths(".claude")).toEqual([]);
    expect(() => workspace({ publishTo: ["skills/manual"] })).toThrow(/publishTo/);
  });

  test("keeps the draft when the copy does not verify", async () => {
    const inner = createInMemoryStorage();
    let faulty = false;
    const update = (path, change) =>
      inner.update(path, (old) => (faulty && path.includes(".staging") ? change(old)?.slice(1) : change(old)));
    const { change, stages } = await withDraft({}, { ...inner, update });
    faulty = true;
    expect((await change("promote", NAME)).diagnostics).toMatchObject([{ code: "verification_failed" }]);
    expect(await stages()).toEqual({ [NAME]: "draft" });
    faulty = false;
    await change();
    expect(await stages()).toEqual({ [NAME]: "promoted" });
  });

  test("never replaces another skill of the same name, and the draft still counts", async () => {
    const { write, change, read, complete } = await withDraft();
    await write(`skills/auto/${NAME}/SKILL.md`, "Theirs");
    expect((await change("promote", NAME)).diagnostics).toMatchObject([{ code: "destination_exists" }]);
    expect(await read(`skills/auto/${NAME}/SKILL.md`)).toBe("Theirs");
    expect(await read(`skills/auto-draft/${NAME}/SKILL.md`)).toContain("Group them");
    expect((await complete("Export sales")).action).toBe("extract");
  });

  test("planning and listing change nothing", async () => {
    const { skills, dump, clock } = await withDraft();
    clock.time += 9 * DAY;
    const before = await dump();
    expect((await skills.plan()).steps).toMatchObject([{ action: "archive", reason: "idle for 9 days" }]);
    await skills.plan({ action: "promote", name: NAME });
    await skills.candidates();
    expect(await dump()).toBe(before);
  });
});

describe("publishing", () => {
  test("leaves a skill that we did not write", async () => {
    const { write, read, change } = await withDraft();
    await write(COPY, "Theirs");
    const { done } = await change("promote", NAME);
    expect(done[0].publications.map(({ status }) => status)).toEqual(["foreign", "published"]);
    await change("demote", NAME);
    expect(await read(COPY)).toBe("Theirs");
  });

  test.each([COPY, `.claude/skills/${NAME}/added.md`])("leaves a copy after an edit to %s", async (path) => {
    const { write, read, change, skills } = await withPromoted();
    await write(path, "Mine");
    await change("describe", NAME, { procedure: { steps: ["New."] } });
    expect(await read(`.agents/skills/${NAME}/SKILL.md`)).toContain("1. New.");
    expect((await skills.plan()).diagnostics).toMatchObject([{ code: "publication_edited" }]);
    await change("demote", NAME);
    expect(await read(path)).toBe("Mine");
  });

  test("follows the source, and takes CRLF from a checkout for no edit", async () => {
    const { write, read, change, skills } = await withPromoted();
    await write(COPY, (await read(COPY)).replaceAll("\n", "\r\n"));
    expect(await skills.plan()).toEqual({ steps: [], proposals: [], diagnostics: [] });
    await write(`skills/auto/${NAME}/SKILL.md`, "\n---\nName: Wrong Name\ndescription: Better\n---\n1. Do it.\n");
    await change();
    expect(await read(COPY)).toBe(`---\ndescription: Better\nname: "${NAME}"\n---\n1. Do it.\n`);
  });
});

describe("archiving", () => {
  test("comes seven days after the last use, and can be undone", async () => {
    const { clock, skills, change, stages } = await withDraft();
    clock.time += 6 * DAY;
    await skills.invoke(NAME);
    clock.time += 7 * DAY - 1;
    await change();
    expect(await stages()).toEqual({ [NAME]: "draft" });
    clock.time += 1;
    await change();
    expect(await stages()).toEqual({ [NAME]: "archived" });
    expect(await skills.candidates()).toEqual([]);
    await change("restore", NAME);
    await change();
    expect(await skills.candidates()).toMatchObject([
      { name: NAME, description: PROCEDURE.description, invocationCount: 1 },
    ]);
  });

  test("spares pinned drafts, promoted skills, and a draft used since the plan", async () => {
    const { clock, skills, change, complete, stages } = await withPromoted();
    for (const name of ["pinned", "nightly"]) await complete("", { name });
    await change("pin", "pinned");
    clock.time += 400 * DAY;
    const plan = await skills.plan();
    await skills.invoke("nightly");
    expect((await skills.apply(plan)).diagnostics).toMatchObject([{ code: "stale_plan" }]);
    expect(await stages()).toEqual({ [NAME]: "promoted", pinned: "draft", nightly: "draft" });
  });

  test("is undone when the task comes back", async () => {
    const { change, complete } = await withDraft();
    await change("archive", NAME);
    expect((await complete("Write the release notes")).skill).toMatchObject({
      name: NAME,
      stage: "draft",
      invocationCount: 1,
    });
  });
});

describe("demotion", () => {
  test("is only proposed, and then starts the evaluation again", async () => {
    const { skills, change, paths, stages } = await withPromoted();
    for (const status of ["failed", "success", "failed"]) await skills.invoke(NAME, { status });
    expect((await skills.plan()).proposals).toEqual([]);
    expect((await skills.invoke(NAME, { status: "failed" })).demotionProposal).toBe("3 of its last 4 uses failed");
    await change();
    expect(await stages()).toEqual({ [NAME]: "promoted" });
    const plan = await skills.plan();
    await skills.apply({ ...plan, steps: plan.proposals });
    expect(await paths()).toEqual(["SKILL.md", "meta.json"].map((file) => `skills/auto-draft/${NAME}/${file}`));
    for (const due of [false, false, true]) expect((await skills.invoke(NAME)).promoted).toBe(due);
    expect((await skills.plan()).proposals).toEqual([]);
  });

  test("does not follow one failure after nine successes", async () => {
    const { skills, read } = await withPromoted();
    const before = await read(COPY);
    for (let i = 0; i < 10; i++) await skills.invoke(NAME, { status: i < 9 ? "success" : "failed" });
    expect((await skills.plan()).proposals).toEqual([]);
    expect(await read(COPY)).toBe(before);
  });
});

describe("files from elsewhere", () => {
  const folder = "skills/auto-draft/Sync_Invoices-0a1b2c";
  const meta = {
    created: "2026-02-28T09:15:00.123456",
    tool_calls: 6,
    complexity: 4,
    invocation_count: 2,
    status: "DRAFT",
    mine: 1,
  };

  test("the original's workspace opens unchanged and carries on; skills/manual is never touched", async () => {
    const { write, read, skills, dump, complete, change } = workspace();
    await write(`${folder}/SKILL.md`, "# Sync_Invoices-0a1b2c\n\nFill this in.\n");
    await write(`${folder}/meta.json`, JSON.stringify(meta));
    await write("skills/auto/old-111111/SKILL.md", "# Old\n");
    await write(
      "skills/auto/old-111111/promotion.json",
      '{"original_created": "2026-01-01T10:00:00.000001", "final_invocation_count": 3}',
    );
    await write("skills/manual/old/SKILL.md", "By hand");
    const before = await dump();
    expect(await skills.list()).toMatchObject({
      skills: [{ invocationCount: 3 }, { needsProcedure: true }],
      diagnostics: [],
    });
    await change();
    expect(await dump()).toBe(before);

    expect((await skills.invoke("old")).skill.invocationCount).toBe(4);
    expect(await complete("Sync the invoices with the bank")).toMatchObject({ action: "promote", publications: [] });
    expect(JSON.parse(await read("skills/auto/Sync_Invoices-0a1b2c/meta.json"))).toMatchObject({
      mine: 1,
      created: meta.created,
    });
    await change("describe", "sync_invoices", { procedure: PROCEDURE });
    expect(await read(".claude/skills/sync-invoices-0a1b2c/SKILL.md")).toContain('name: "sync-invoices-0a1b2c"');
    expect((await dump()).split("skills/manual/").slice(1)).toEqual(["old/SKILL.md\nBy hand"]);
  });

  test.each([
    ["a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
    [
      "other letter case",
      (text) => text.replace("invocation_count", "Invocation_Count").replace("description:", "Description:"),
    ],
    ["another date spelling", (text) => text.replace(/"created": "[^"]*"/, '"created": "March 1, 2026"')],
  ])("%s reads like the clean file", async (_, save) => {
    const { read, write, skills } = await withDraft();
    for (const file of ["SKILL.md", "meta.json"]) {
      const path = `skills/auto-draft/${NAME}/${file}`;
      await write(path, save(await read(path)));
    }
    for (let i = 0; i < 3; i++) await skills.invoke(NAME);
    expect(await read(COPY)).toContain(`description: "${PROCEDURE.description}"`);
  });

  test("one bad file costs one diagnostic and is never rewritten", async () => {
    const { write, read, skills, change, complete } = await withDraft();
    await write(`${folder}/SKILL.md`, "# x");
    await write(`${folder}/meta.json`, '{\n"created": ');
    expect(await skills.list()).toMatchObject({
      skills: [{ name: NAME }],
      diagnostics: [{ file: `${folder}/meta.json`, line: 2 }],
    });
    await expect(skills.invoke("Sync_Invoices-0a1b2c")).rejects.toThrow(/meta\.json:2/);
    await change();
    expect((await complete("Export sales")).action).toBe("extract");
    expect(await read(`${folder}/meta.json`)).toBe('{\n"created": ');
  });
});
