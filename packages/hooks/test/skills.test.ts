import { spawnSync } from "node:child_process";
import { createConfig, createInMemoryStorage } from "@mem/core";
import { createFsStorage, createRun } from "@mem/fs-store";
import { createExperienceLog, createGuards } from "@mem/router";
import { createSkillLifecycle } from "@mem/skill-lifecycle";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../../scripts/test-support/scratch.js";
import { after, bash, before, openSession, prompt, ran, stop } from "./support.js";

const skill = (folder: string, name: string, description: string) => ({
  [`${folder}/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\nSteps.\n`,
});
const SKILLS = {
  ...skill(".claude/skills", "deploy", "Deploy the app to staging or production."),
  ...skill(".claude/skills", "review", "Review a pull request for bugs."),
};
const loaded = after("Skill", { skill: "deploy" });
const runsIn = async (session) =>
  (await createExperienceLog({ storage: session.storage, state: session.state, mainRoot: session.root }).read())
    .entries;
const jsonl = (rows: object[]) => rows.map((row) => JSON.stringify(row)).join("\n");

describe("a skill run", () => {
  test.each([
    ["no feedback", [], "unknown"],
    ["the next task", [prompt("now add a footer")], "success"],
    ["a question, then praise", [prompt("why so slow?"), stop(), prompt("perfect")], "success"],
    ["a correction", [prompt("no, that was the wrong cluster")], "failure"],
    ["the same skill again", [prompt("hmm"), loaded], "partial"],
  ])("followed by %s", async (_, later, status) => {
    const session = await openSession(SKILLS);
    await session.send(prompt("ship the billing service"), loaded, ran("kubectl apply"), stop(), stop(), ...later);
    const runs = await runsIn(session);
    expect(runs).toMatchObject([{ skill: "deploy", status, commands: ["kubectl apply"], metrics: { toolCalls: 1 } }]);
    expect(runs[0].signature.keywords).toContain("billing");
  });

  test.each([
    ["tests that were mended", [ran("npm test", "1 failed"), ran("cd app && npm test")], "success"],
    ["tests left failing", [ran("npm test", "1 failed"), ran("git status")], "partial"],
    ["a pipe that hides the tests' exit code", [ran("npm test | tail")], "unknown"],
    ["an error that passed", [ran("chromium", "sh: chromium: not found"), ran("firefox")], "unknown"],
  ])("with %s", async (_, steps, status) => {
    const session = await openSession(SKILLS);
    await session.send(prompt("ship it"), loaded, ...steps, stop());
    expect(await runsIn(session)).toMatchObject([{ status }]);
  });

  test("that broke down stays a failure with its cause when the user moves on", async () => {
    const session = await openSession(SKILLS);
    await session.send(loaded, ran("helm up", "bash: helm: command not found"), stop(), prompt("fix the footer"));
    expect(await runsIn(session)).toMatchObject([
      { status: "failure", cause: { kind: "missing_tool", subject: "helm" } },
    ]);
  });

  test("that the user typed and then interrupted is logged once, and judged", async () => {
    const session = await openSession(SKILLS);
    const typed = { hook_event_name: "UserPromptExpansion", command_name: "deploy", prompt: "/deploy api" };
    await session.send(typed, prompt("/deploy api"), ran("ls"), prompt("no, stop"));
    expect(await runsIn(session)).toMatchObject([{ trigger: "user_explicit", status: "failure" }]);
  });

  test("in Codex starts with $name, and takes exit codes and tokens from the transcript", async () => {
    const item = (item: object) => ({ type: "event_msg", payload: { type: "item_completed", item } });
    const transcript = jsonl([
      item({ type: "UserMessage", content: [{ text: "use $deploy" }] }),
      item({ type: "CommandExecution", id: "1", command: ["bash", "-lc", "npm test"], exit_code: 1 }),
      {
        type: "event_msg",
        payload: { type: "token_count", info: { last_token_usage: { input_tokens: 90, output_tokens: 9 } } },
      },
    ]);
    const session = await openSession(SKILLS, { host: "codex", openTranscript: () => transcript });
    await session.send(prompt("use $deploy, it costs $5"), ran("npm test"), { ...stop(), transcript_path: "t" });
    expect(await runsIn(session)).toMatchObject([{ skill: "deploy", status: "partial", metrics: { tokensUsed: 99 } }]);
  });

  test("leaves no secret in the state or the log, and nothing when switched off", async () => {
    const secret = "DEPLOY_TOKEN=k8Jq2mZx91LpQw7v";
    const events = [prompt(`ship with ${secret}`), loaded, ran(`${secret} ./ship`, `bad ${secret}`)];
    const session = await openSession(SKILLS);
    for (const more of [events, [stop(), prompt(`no, use ${secret}`)]]) {
      await session.send(...more);
      for (const place of [session.state, session.storage]) {
        for (const { path } of await place.list("", { recursive: true })) {
          expect(Buffer.from((await place.read(path)) ?? []).toString()).not.toMatch(/k8Jq2m/i);
        }
      }
    }
    const off = await openSession(SKILLS, { config: createConfig({ hooks: { skillRuns: false } }) });
    await off.send(...events, stop());
    expect(await runsIn(off)).toEqual([]);
  });
});

describe("offers", () => {
  const procedure = {
    description: "Write the release notes for a version from the git log.",
    steps: ["Read the log."],
  };
  const completion = {
    status: "success",
    toolCalls: 8,
    name: "release-notes",
    summary: "write release notes",
    procedure,
  } as const;

  test("a promoted skill is offered unasked, once, and only where it fits", async () => {
    const session = await openSession(SKILLS);
    const lifecycle = createSkillLifecycle({ storage: session.storage });
    const name = (await lifecycle.report(completion)).skill?.name ?? "";
    await lifecycle.apply(await lifecycle.plan({ action: "promote", name }));
    expect((await session.send(prompt("rename the variable in cart.ts"))).text).toBeUndefined();
    expect((await session.send(prompt("draft the release notes for 2.1"))).text).toContain(`The skill ${name}`);
    expect((await session.send(prompt("draft the release notes for 2.1"))).text).toBeUndefined();

    const off = await openSession(
      {},
      { storage: session.storage, config: createConfig({ hooks: { suggestions: false } }) },
    );
    expect((await off.send(prompt("draft the release notes for 2.1"))).text).toBeUndefined();
  });

  test("a draft is offered by its path, and reading it is a use", async () => {
    const session = await openSession({});
    const lifecycle = createSkillLifecycle({ storage: session.storage });
    const path = (await lifecycle.report(completion)).skill?.path ?? "";
    expect((await session.send(prompt("draft the release notes for 2.1"))).text).toContain(`read ${path}`);
    await session.send(after("Read", { file_path: `/shop/${path}` }), ran("git log"), stop());
    expect(await runsIn(session)).toMatchObject([{ trigger: "router_suggested" }]);
    expect(await lifecycle.candidates()).toMatchObject([{ invocationCount: 1, failureCount: 0 }]);
    await session.send(prompt("no, that is wrong"));
    expect(await lifecycle.candidates()).toMatchObject([{ invocationCount: 0, failureCount: 1 }]);
  });

  test("a draft that the user corrects every time is never promoted", async () => {
    const session = await openSession({});
    const lifecycle = createSkillLifecycle({ storage: session.storage });
    const path = (await lifecycle.report(completion)).skill?.path ?? "";
    await session.send(prompt("draft the release notes for 2.1"));
    for (const objection of ["no, that is wrong", "that broke the build", "don't touch docs/api"]) {
      const edit = after("Edit", { file_path: "docs/api/notes.md" });
      await session.send(after("Read", { file_path: `/shop/${path}` }), edit, stop(), prompt(objection));
    }
    expect(await lifecycle.candidates()).toMatchObject([{ stage: "draft", invocationCount: 0, failureCount: 3 }]);
  });

  test("an idle draft is archived when a session starts", async () => {
    const session = await openSession({}, { now: () => new Date(Date.now() + 9 * 86_400_000) });
    const lifecycle = createSkillLifecycle({ storage: session.storage });
    await lifecycle.report(completion);
    await session.send({ hook_event_name: "SessionStart", source: "startup" });
    expect((await lifecycle.list()).skills).toMatchObject([{ stage: "archived" }]);
  });
});

describe("subagents", () => {
  const finished = {
    hook_event_name: "SubagentStop",
    agent_id: "a1",
    agent_type: "general",
    agent_transcript_path: "t",
  };
  function subagent(calls: number, config = createConfig()) {
    const rows = Array.from({ length: calls }, (_, id) => [
      { type: "assistant", message: { content: [{ type: "tool_use", id, name: "Bash", input: { command: "ls" } }] } },
      { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content: "ok" }] } },
    ]);
    const transcript = jsonl([{ type: "user", message: { content: "Rotate the TLS certificates" } }, ...rows.flat()]);
    return openSession({}, { config, openTranscript: () => transcript });
  }

  test("a long run becomes one draft, and the subagent is not resumed", async () => {
    const { send, storage } = await subagent(7);
    expect((await send(finished, { ...finished, stop_hook_active: true })).reply).toBeUndefined();
    const drafts = await createSkillLifecycle({ storage }).candidates();
    expect(drafts).toMatchObject([{ name: expect.stringContaining("certificates"), invocationCount: 0 }]);
  });

  test("a short run needs a #skill: directive", async () => {
    const { send, storage } = await subagent(1);
    expect((await send(prompt("#skill: force"))).text).toContain("made no draft");
    await send(finished);
    expect(await storage.list("", { recursive: true })).toEqual([]);
    expect((await send(prompt("keep that. #skill: rotate-certs"))).text).toContain("Drafted rotate-certs");
  });

  test("switched off, neither makes a draft", async () => {
    const { send, storage } = await subagent(7, createConfig({ hooks: { skillDrafts: false } }));
    await send(finished, prompt("#skill: force"));
    expect(await storage.list("", { recursive: true })).toEqual([]);
  });
});

const hasInterpreters = ["bash", "python3"].every((program) => spawnSync(program, ["--version"]).status === 0);

describe.skipIf(!hasInterpreters)("guards", () => {
  const HARNESS = ".claude/skills/deploy/scripts/harness";
  const SCRIPTS = {
    [`${HARNESS}/pre_check.sh`]: 'touch ran\n[ -f .env ] || { echo "HARNESS_BLOCK: .env is missing"; exit 1; }\n',
    [`${HARNESS}/verify_action.py`]:
      'import sys\nif \'"prod/\' in sys.stdin.read():\n    print("HARNESS_BLOCK: prod is off limits")\n    sys.exit(1)\n',
    [`${HARNESS}/post_verify.sh`]: 'echo "HARNESS_WARN: no changelog"; exit 1\n',
  };
  async function guarded(approve: boolean, config = createConfig()) {
    const root = scratchFolder();
    const [storage, state] = [createFsStorage({ root, durable: false }), createInMemoryStorage()];
    const run = createRun({ cwd: root, env: { PATH: process.env.PATH } });
    const options = { storage, state, run, config, project: { root, mainRoot: root } };
    const session = await openSession({ ...SKILLS, ...SCRIPTS }, options);
    const guards = createGuards({ storage, state, run, mainRoot: root });
    if (approve) for (const script of await guards.list("deploy")) await guards.approve(script);
    return { ...session, root };
  }
  const starting = before("Skill", { skill: "deploy" });

  test.each([
    ["unapproved", false, createConfig()],
    ["switched off", true, createConfig({ hooks: { guards: false } })],
  ])("%s, they never run", async (_, approve, config) => {
    const { send, storage } = await guarded(approve, config);
    for (const payload of [starting, loaded, bash("ls"), stop()]) expect((await send(payload)).reply).toBeUndefined();
    expect(await storage.read("ran")).toBeUndefined();
  });

  test("approved, they stop the start, stop an action, and warn once at the end", async () => {
    const session = await guarded(true);
    const { send, write, root } = session;
    const editProd = before("Edit", { file_path: `${root}/prod/app.yml` });
    expect((await send(starting)).block).toContain(".env is missing");
    const typed = await send({ hook_event_name: "UserPromptExpansion", command_name: "deploy" });
    expect(typed.reply).toEqual({ decision: "block", reason: expect.stringContaining(".env is missing") });
    await write({ ".env": "" });
    expect((await send(starting)).reply).toBeUndefined();
    expect((await send(editProd)).reply).toBeUndefined();
    expect((await send(loaded, editProd)).block).toContain("prod is off limits");
    expect((await send(bash("ls"))).reply).toBeUndefined();
    expect((await send(stop())).text).toContain("no changelog");
    expect((await send(stop())).reply).toBeUndefined();
    expect(await runsIn(session)).toMatchObject([{ status: "partial" }]);
  });
});
