import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { createInMemoryStorage } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { createExperienceLog, createRouter, extractSignature, inferOutcome, signalsFromPrompt } from "@mem/router";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { REPOSITORY, scratchFolder } from "../../../scripts/test-support/scratch.js";
import { LOG, oldEntry, textOf } from "./support.js";

const open = (content?) => {
  const storage = createInMemoryStorage({ files: content === undefined ? {} : { [LOG]: content } });
  return { storage, log: createExperienceLog({ storage, now: () => new Date("2026-03-25T05:30:00Z") }) };
};

describe("signatures", () => {
  it.each([
    ["Fix the crash in src/auth/login.ts:42", "bugfix", "single_file", "auth"],
    ["Add error messages to the checkout", "feature", "single_file", "payment"],
    ["Refactor packages/cart/a.ts and packages/cart/b.ts", "refactor", "multi_file", "cart"],
    ["review src\\auth\\a.ts with src/billing/b.ts", "review", "cross_domain", "auth"],
    ["Upgrade Node.js dependencies across the codebase", "maintenance", "system_wide", "general"],
    ["로그인 버그를 고쳐줘", "bugfix", "single_file", "auth"],
    ["결제 모듈의 여러 파일을 리팩토링해줘", "refactor", "multi_file", "payment"],
    ["시스템 전체를 배포해줘".normalize("NFD"), "deploy", "system_wide", "general"],
    ["Compare the prefix options and/or suffixes", "research", "single_file", "general"],
  ])("reads %s", (task, intent, scale, domain) => {
    expect(extractSignature(task)).toMatchObject({ intent, scale, domain });
  });

  it("takes files into account, and keeps five keywords without their endings", () => {
    expect(extractSignature("tidy", { files: ["api/a.py", "tests/test_a.py"] })).toMatchObject({
      scale: "multi_file",
      domain: "api",
    });
    expect(extractSignature("인증 미들웨어를 수정해줘").keywords).toEqual(["인증", "미들웨어", "수정"]);
    expect(extractSignature("please sort alpha beta gamma delta omega omega").keywords).toEqual([
      "sort",
      "alpha",
      "beta",
      "gamma",
      "omega",
    ]);
  });
});

describe("outcomes", () => {
  it.each([
    [{ userProceeded: true }, "success", "high"],
    [{ userPraised: true }, "success", "very_high"],
    [{ qualityGatePassed: true }, "success", "very_high"],
    [{ reInvoked: true }, "partial", "medium"],
    [{ userCorrected: true, qualityGatePassed: true }, "failure", "high"],
    [{ qualityGateFailed: true, userProceeded: true }, "partial", "high"],
    [{}, "unknown", "low"],
  ])("judges %o", (signals, status, confidence) => {
    expect(inferOutcome(signals)).toEqual({ status, confidence });
  });

  it.each([
    ["userPraised", ["Perfect", "좋아", "thanks, now the docs", "LGTM"]],
    [
      "userCorrected",
      [
        "No, use the other table",
        "아니 그거 말고",
        "That’s wrong",
        "undo that",
        "thanks, but it doesn't work",
        "not perfect",
      ],
    ],
    ["reInvoked", ["/pdf with margins", "try again", "다시 해줘"]],
    [
      "userProceeded",
      [
        "Now add a footer",
        "no problem, next the index",
        "/deploy",
        "fix the wrong total",
        "make a perfect hash",
        "좋아요버튼 추가",
      ],
    ],
    [undefined, ["", "why did you pick that?", "continue"]],
  ])("hears %s", (signal, prompts) => {
    for (const prompt of prompts)
      expect(Object.keys(signalsFromPrompt(prompt, { skill: "pdf" }))[0], prompt).toBe(signal);
  });

  it.each([
    ["zsh: command not found: jq", "missing_tool", "jq"],
    ["Error: spawn ffmpeg ENOENT", "missing_tool", "ffmpeg"],
    ["'rg' is not recognized as an internal or external command", "missing_tool", "rg"],
    ["ENOENT: no such file or directory, open 'conf/my app.json'", "missing_file", "conf/my app.json"],
    ["Port 8080 is already in use", "port_in_use", "8080"],
    ["You shouldn't have touched vendor/lib.js.", "forbidden_path", "vendor/lib.js"],
    ["migrations/ 건드리지 마", "forbidden_path", "migrations/"],
    ["the tests are still failing", "check_failed", undefined],
    ["don't touch anything", undefined, undefined],
    ["Error: not found", undefined, undefined],
    ["12 passed, 0 failed", undefined, undefined],
  ])("finds the cause in %s", async (error, kind, subject) => {
    const { status, cause } = await open().log.log({ skill: "a", task: "b", error });
    expect([status, cause?.kind, cause?.subject]).toEqual(["failure", kind, subject]);
  });
});

describe("the log", () => {
  it("writes the original tool's fields", async () => {
    const { storage, log } = open();
    const metrics = { durationSec: 3, tokensUsed: 40, toolCalls: 5 };
    await log.log({
      skill: "maintenance",
      task: "fix login",
      signals: { userProceeded: true },
      context: { task_count: 2 },
      metrics,
    });
    expect(JSON.parse(await textOf(storage, LOG))).toEqual({
      id: expect.stringMatching(/^exp_20260325_\d+$/),
      ts: "2026-03-25T05:30:00.000+00:00",
      skill: "maintenance",
      trigger: "user_explicit",
      task_signature: { intent: "bugfix", scale: "single_file", domain: "auth", keywords: ["fix", "login"] },
      context: { task_count: 2 },
      outcome: {
        status: "success",
        confidence: "high",
        signals: {
          user_proceeded: true,
          user_corrected: false,
          quality_gate_passed: false,
          error_occurred: false,
          re_invoked: false,
        },
        user_feedback: null,
      },
      metrics: { duration_sec: 3, tokens_used: 40, tool_calls: 5 },
      task_terms: "fix login",
    });
  });

  it("masks secrets in every field", async () => {
    const { storage, log } = open();
    const text = "export DEPLOY_TOKEN=zq81xk77vv";
    const cause = { kind: "forbidden_command", subject: text } as const;
    const context = { note: text, api_key: "zq81xk77vv" };
    const run = await log.log({
      skill: "a",
      task: text,
      feedback: text,
      error: text,
      commands: [text],
      cause,
      context,
      signature: { keywords: [text] },
    });
    await log.correct(run, { outcome: "failure", feedback: text });
    expect(await textOf(storage, LOG)).toContain("DEPLOY_TOKEN=[REDACTED]");
    expect(await textOf(storage, LOG)).not.toContain("zq81");
  });

  it("lets the latest verdict stand, without reading the log to record it", async () => {
    const { storage, log } = open();
    const blind = createExperienceLog({ storage: { ...storage, read: () => Promise.reject(new Error("read")) } });
    const { id } = await blind.log({ skill: "a", task: "b", metrics: { toolCalls: 2 } });
    await blind.correct({ id, skill: "a" }, { error: "jq: command not found", metrics: { tokensUsed: 9 } });
    expect((await log.read()).entries).toMatchObject([
      { id, status: "failure", cause: { subject: "jq" }, metrics: { toolCalls: 2, tokensUsed: 9 } },
    ]);
    await blind.correct({ id, skill: "a" }, { outcome: "success" });
    const [run] = (await log.read()).entries;
    expect([run.status, run.cause, run.confidence]).toEqual(["success", undefined, undefined]);
  });

  it("reports each damaged line and reads the rest", async () => {
    const orphan = '{"skill":"a","corrects":"gone","outcome":{"status":"success"}}';
    const lines = [
      oldEntry(),
      "<<<<<<< HEAD",
      "[1]",
      oldEntry({ status: "fine" }),
      oldEntry({ ts: "01/02/2026" }),
      orphan,
      "",
      oldEntry(),
      '{"id":"ex',
    ];
    const { log } = open(lines.join("\n"));
    expect((await log.read()).diagnostics.map(({ line }) => line)).toEqual([2, 3, 4, 5, 6, 9]);
    await log.log({ skill: "a", task: "after a crash" });
    expect((await log.read()).entries).toHaveLength(3);
    expect((await open("x\n".repeat(5000)).log.read()).diagnostics).toHaveLength(101);
  });

  const clean = `${oldEntry({ keywords: ["갊", "인증"] })}\n${oldEntry()}\n`;
  it.each([
    ["a BOM", `\uFEFF${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR", clean.replaceAll("\n", "\r")],
    ["no last line end", clean.trimEnd()],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le").swap16()],
    [
      "other letter cases",
      clean
        .replaceAll('"skill"', '"Skill"')
        .replaceAll("task_signature", "taskSignature")
        .replaceAll("success", "SUCCESS"),
    ],
    ["another time spelling", clean.replaceAll("T12:00:00+00:00", " 12:00:00")],
    ["keywords as one text", clean.replace('["갊","인증"]', '"갊, 인증"')],
  ])("reads and extends a log saved with %s", async (_, content) => {
    const { storage, log } = open(content);
    const router = await createRouter({ storage, skills: [] });
    const added = await router.log({ skill: "maintenance", task: "결제 수정" });
    const entries = [...(await open(clean).log.read()).entries, added];
    expect(await log.read()).toEqual({ entries, diagnostics: [] });
    expect((await router.profile("maintenance")).history).toHaveLength(3);
  });

  it.each([
    [{ skill: "" }, /skill must be a name/],
    [{ task: 7 }, /task must be text/],
    [{ outcome: "ok" }, /one of success, partial/],
    [{ signals: { happy: true } }, /signal must be one of/],
    [{ metrics: { tokensUsed: -1 } }, /from 0/],
    [{ cause: { kind: "missing_tool" } }, /subject of missing_tool/],
  ])("refuses %o and writes nothing", async (bad, message) => {
    const { storage, log } = open();
    await expect(log.log({ skill: "a", task: "b", ...bad })).rejects.toMatchObject({
      code: "invalid_argument",
      message: expect.stringMatching(message),
    });
    expect(await storage.read(LOG)).toBeUndefined();
  });

  it("loses nothing when processes log at once", async () => {
    const root = scratchFolder();
    const script = `import { createFsStorage } from "@mem/fs-store"; import { createExperienceLog } from "@mem/router";
      const log = createExperienceLog({ storage: createFsStorage({ root: process.argv[1], durable: false }), now: () => new Date(0) });
      for (let i = 0; i < 25; i++) await log.correct(await log.log({ skill: "a", task: "b" }), { outcome: "success" });`;
    const start = () =>
      promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, root], { cwd: REPOSITORY, env: {} });
    await Promise.all([start(), start(), start(), start()]);
    const { entries, diagnostics } = await createExperienceLog({ storage: createFsStorage({ root }) }).read();
    expect(new Set(entries.filter(({ status }) => status === "success").map(({ id }) => id)).size).toBe(100);
    expect(diagnostics).toEqual([]);
  });

  it("reads back what it wrote, after any bytes", async () => {
    const text = fc.string({ unit: "grapheme" });
    const damage = fc.oneof(
      fc.uint8Array(),
      fc.json(),
      fc.jsonValue().map((value) => JSON.stringify({ skill: "a", ts: value, outcome: value })),
    );
    await fc.assert(
      fc.asyncProperty(damage, text, text, fc.array(text), async (before, task, error, commands) => {
        const { storage, log } = open(before);
        const run = await log.log({ skill: "a", task, error, commands });
        expect((await createExperienceLog({ storage }).read()).entries.at(-1)).toEqual(run);
      }),
      { seed: 6, numRuns: 300 },
    );
  });
});
