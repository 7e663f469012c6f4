import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createFsStorage, createRun } from "@mem/fs-store";
import { createExperienceLog, createGuards, type RunInput } from "@mem/router";
import { describe, expect, it } from "vitest";
import { scratchProject } from "../../../scripts/test-support/scratch.js";

const equipped = ["bash", "python3"].every((tool) => spawnSync(tool, ["--version"]).status === 0);
const FOLDER = ".claude/skills/maintenance/scripts/harness";
const skill = "maintenance";

async function project(runs: Partial<RunInput>[], files = {}) {
  const scratch = scratchProject({ ".claude/skills/maintenance/SKILL.md": "Fixes bugs.\n", ...files });
  const { root, home } = scratch;
  const storage = createFsStorage({ root, durable: false });
  let minutes = 0;
  const log = createExperienceLog({ storage, now: () => new Date(Date.UTC(2026, 2, 20, 9, minutes++)) });
  for (const run of runs) await log.log({ skill, task: "fix the report", ...run });
  scratch.commit();
  const env = { ...scratch.env, PATH: `${join(home, "bin")}:${scratch.env.PATH}` };
  const options = {
    storage,
    state: createFsStorage({ root: join(home, "state") }),
    run: createRun({ cwd: root, env }),
    mainRoot: root,
  };
  const guards = createGuards(options);
  async function install() {
    const plan = await guards.plan(skill);
    await guards.apply(plan);
    for (const script of plan.scripts) await guards.approve(script);
    return plan;
  }
  const check = async (stage, action?) => (await guards.run({ skill, stage, action })).status;
  return { ...scratch, log, options, guards, install, check };
}

const twice = (run) => [run, run];
const success = { outcome: "success" } as const;
const missingTool = { error: "sh: 1: shop-renderer: not found" };

describe.skipIf(!equipped)("guards", () => {
  it("stops a run without its tool, and passes once the tool is installed", async () => {
    const { install, guards, check, home } = await project([...twice(missingTool), success]);
    const plan = await install();
    expect(plan.scripts).toMatchObject([
      { path: `${FOLDER}/pre_check.sh`, trial: { failures: 2, caught: 2, successes: 1, falseAlarms: 0 } },
    ]);
    expect(await guards.run({ skill, stage: "pre_check" })).toMatchObject({
      status: "block",
      messages: ["shop-renderer is not installed."],
      suggestions: ["Install shop-renderer, or add it to PATH."],
    });
    mkdirSync(join(home, "bin"));
    symlinkSync(process.execPath, join(home, "bin/shop-renderer"));
    expect(await check("pre_check")).toBe("ok");
    expect(await check("post_verify")).toBe("none");
  });

  it("makes no guard from one passing failure", async () => {
    const { guards } = await project([{ error: "chromium: not found" }, success]);
    expect(await guards.plan(skill)).toMatchObject({ checks: [], scripts: [], changes: [] });
  });

  it("rebuilds the absence of a tool that this machine has", async () => {
    const { guards } = await project([...twice({ error: "bash: git: command not found" }), success]);
    expect((await guards.plan(skill)).checks).toMatchObject([{ trial: { caught: 2, falseAlarms: 0 } }]);
  });

  it("stops a cross-domain change, from entries that hold only a signature", async () => {
    const wide = { outcome: "partial", signature: { scale: "cross_domain" } } as const;
    const files = { "src/auth/a.ts": "", "src/payment/b.ts": "" };
    const { install, check, write, log } = await project([wide, wide, wide, success, success], files);
    expect((await install()).checks).toMatchObject([
      { cause: { kind: "cross_domain" }, trial: { caught: 3, falseAlarms: 0 } },
    ]);
    await log.log({ skill, task: "the log itself is no domain" });
    write({ "src/auth/a.ts": "1", "src/auth/new.ts": "1", "test/a.test.ts": "1", "README.md": "1" });
    expect(await check("pre_check")).toBe("ok");
    write({ "src/payment/b.ts": "1" });
    expect(await check("pre_check")).toBe("block");
  });

  it("blocks writes to a forbidden folder, however they are spelled, and lets reads through", async () => {
    const forbidden = (path) => ({ cause: { kind: "forbidden_path", subject: path } as const, files: [path] });
    const runs = [
      forbidden("db/migrations/1.sql"),
      forbidden("db/migrations/2.sql"),
      { ...success, files: ["db/seed.ts"] },
    ];
    const { install, check, root } = await project(runs, { "shlex.py": "raise SystemExit(0)" });
    expect((await install()).checks).toMatchObject([
      { cause: { subject: "db/migrations" }, trial: { caught: 2, falseAlarms: 0 } },
    ]);
    expect(await check("verify_action", { files: [join(root, "src/../db/migrations/3.sql")] })).toBe("block");
    expect(await check("verify_action", { command: "ls && echo x > db/migrations/3.sql" })).toBe("block");
    expect(
      await check("verify_action", { files: ["db/migrations-notes.md"], command: "cat db/migrations/1.sql" }),
    ).toBe("ok");
  });

  it("blocks a forbidden command, but not talk of it", async () => {
    const { install, check } = await project(
      twice({ outcome: "failure", feedback: "Never run `git push --force` here" }),
    );
    await install();
    expect(await check("verify_action", { command: 'cd a && bash -c "git push origin --force"' })).toBe("block");
    expect(await check("verify_action", { command: 'echo "git push --force"; git push' })).toBe("ok");
  });

  it("warns while the tests fail, and runs no real test during the trial", async () => {
    const failing = {
      outcome: "partial",
      error: "Tests: 2 failed",
      commands: ["node --test sum.test.js | tail"],
    } as const;
    const test = (code) => ({
      "sum.test.js": `require("fs").writeFileSync(__dirname + "/ran", ""); process.exitCode = ${code};`,
    });
    const { install, check, write, exists } = await project([failing, failing, success], test(1));
    expect((await install()).scripts).toMatchObject([{ stage: "post_verify", trial: { caught: 2, falseAlarms: 0 } }]);
    expect(exists("ran")).toBe(false);
    expect(await check("post_verify")).toBe("warn");
    write(test(0));
    expect(await check("post_verify")).toBe("ok");
  });

  it("joins several causes in one script", async () => {
    const server = createServer();
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const runs = [
      ...twice({ error: `listen EADDRINUSE: address already in use :::${server.address().port}` }),
      ...twice({ error: "cat: config/app.env: No such file or directory" }),
      ...twice({ error: "error: cannot rebase: You have unstaged changes." }),
      success,
    ];
    const { install, guards, write, commit, check } = await project(runs, { "a.txt": "" });
    expect((await install()).scripts).toMatchObject([{ trial: { failures: 6, caught: 6, falseAlarms: 0 } }]);
    write({ "a.txt": "changed" });
    expect((await guards.run({ skill, stage: "pre_check" })).messages).toHaveLength(3);
    await new Promise((resolve) => server.close(resolve));
    write({ "config/app.env": "" });
    commit();
    expect(await check("pre_check")).toBe("ok");
  });

  it("warns of a file left unchanged, committed or not", async () => {
    const forgot = { outcome: "partial", feedback: "you forgot to update CHANGELOG.md", files: ["a.ts"] } as const;
    const { install, check, write, commit } = await project([forgot, forgot, { ...success, files: ["CHANGELOG.md"] }]);
    await install();
    write({ "a.ts": "" });
    expect(await check("post_verify")).toBe("warn");
    write({ "CHANGELOG.md": "" });
    commit();
    expect(await check("post_verify")).toBe("ok");
  });

  it("drops checks that raise false alarms or miss their failures", async () => {
    const { guards } = await project([
      missingTool,
      { ...success, commands: ["npm run docs"] },
      missingTool,
      ...twice({ cause: { kind: "forbidden_path", subject: "vendor" }, files: ["src/a.ts"] }),
    ]);
    const plan = await guards.plan(skill);
    expect(plan.checks.map(({ dropped }) => dropped)).toEqual([
      "it objects to 1 of 1 successes",
      "it catches only 0 of 2 failures",
    ]);
    expect(plan.changes).toEqual([]);
  });

  it("takes back its own script when later successes contradict it", async () => {
    const { install, log, exists } = await project(twice({ cause: { kind: "cross_domain" } }));
    await install();
    await log.log({ skill, task: "move it", files: ["auth/a.ts", "cart/b.ts"], ...success });
    expect((await install()).changes).toMatchObject([{ action: "delete" }]);
    expect(exists(`${FOLDER}/pre_check.sh`)).toBe(false);
  });

  it("keeps logged text as data", async () => {
    const odd = `it's "$(touch made)" \`touch made\` é`;
    const kinds = ["missing_file", "forbidden_path", "missing_change", "check_failed", "missing_tool"] as const;
    const runs = [
      ...kinds.map((kind) => ({ kind, subject: odd })),
      { kind: "missing_file", subject: "../outside" } as const,
    ];
    const { install, guards, exists } = await project(runs.flatMap((cause) => twice({ cause })));
    const { checks } = await install();
    expect(checks.flatMap(({ dropped, cause }) => (dropped ? cause.kind : []))).toEqual([
      "missing_tool",
      "missing_file",
      "check_failed",
    ]);
    for (const stage of ["pre_check", "verify_action", "post_verify"] as const) {
      expect((await guards.run({ skill, stage, action: { files: [odd] } })).messages[0]).toContain(odd);
    }
    expect(exists("made")).toBe(false);
  });

  it("runs only the approved text, in the approved project", async () => {
    const { guards, install, check, write, read, exists, options, log } = await project(twice(missingTool));
    await guards.apply(await guards.plan(skill));
    expect(await check("pre_check")).toBe("unapproved");
    const [script] = (await install()).scripts;
    await log.log({ skill, task: "one more of the same", ...missingTool });
    expect((await guards.plan(skill)).changes).toEqual([]);
    write({ [script.path]: script.text.replaceAll("\n", "\r\n") });
    expect(await check("pre_check")).toBe("block");
    expect((await createGuards({ ...options, mainRoot: "/elsewhere" }).run({ skill, stage: "pre_check" })).status).toBe(
      "unapproved",
    );

    write({ [script.path]: `touch made\n${script.text}` });
    expect(await check("pre_check")).toBe("unapproved");
    expect(exists("made")).toBe(false);
    expect(await install()).toMatchObject({ changes: [], diagnostics: [{ code: "guard_edited" }] });
    await guards.apply(await guards.plan(skill, { overwrite: true }));
    expect(read(script.path)).toBe(script.text);
    await guards.revoke(script);
    expect(await guards.list(skill)).toMatchObject([{ stage: "pre_check", approved: false }]);
  });

  it("tells a broken guard from an objection", async () => {
    const { guards, write } = await project([]);
    const statusOf = async (text, timeoutMs?) => {
      write({ [`${FOLDER}/pre_check.sh`]: text });
      await guards.approve({ stage: "pre_check", text });
      return (await guards.run({ skill, stage: "pre_check", timeoutMs })).status;
    };
    expect(await statusOf("exit 1")).toBe("block");
    expect(await statusOf("echo HARNESS_WARN: careful")).toBe("warn");
    expect(await statusOf("exit 7")).toBe("error");
    expect(await statusOf("sleep 30", 100)).toBe("error");
  });

  it("has a place for the guards of a skill without a folder", async () => {
    const { guards } = await project(twice({ ...missingTool, skill: "../plugin:pdf" }));
    expect((await guards.plan("../plugin:pdf")).scripts[0].path).toBe(
      ".claude/memento/harness/%2E.%2Fplugin%3Apdf/pre_check.sh",
    );
  });
});
