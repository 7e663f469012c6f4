import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createFsStorage } from "@mem/fs-store";
import { BUILT_IN_HOSTS } from "@mem/hooks";
import { createExperienceLog, createRouter } from "@mem/router";
import { createSkillLifecycle } from "@mem/skill-lifecycle";
import { describe, expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../../../scripts/test-support/scratch.js";
import { after, openSession, prompt, ran, stop } from "./support.js";

const DESCRIPTION = "Create a Helm chart for a service.";
const TASK = "Create a Helm chart for the billing service";
const helm = (folder = ".claude/skills", more = "") => ({
  [`${folder}/helm-chart/SKILL.md`]: `---\ndescription: ${DESCRIPTION}\n${more}---\nSteps.\n`,
});
const offerIn = async (session, task = TASK) => (await session.send(prompt(task))).text;

describe("an offer", () => {
  test("gives the description only of a skill that the host does not list", async () => {
    expect(await offerIn(await openSession(helm()))).toBe(
      "[mem] The skill helm-chart may fit this task. If it does, load it.",
    );
    expect(await offerIn(await openSession({ ...helm("skills/auto"), ...helm() }))).not.toContain(DESCRIPTION);
    expect(await offerIn(await openSession(helm(".agents/skills")))).toContain(DESCRIPTION);
  });

  test.each(["gemini", "cursor", "copilot", "opencode"])("on %s, goes by that host's folders", async (id) => {
    // The host's abilities, with Claude Code's payloads.
    const host = { ...BUILT_IN_HOSTS.claude, describesSkillsIn: BUILT_IN_HOSTS[id].describesSkillsIn };
    expect(await offerIn(await openSession(helm(".agents/skills"), { host }))).toMatch(/fit this task\. If/);
    expect(await offerIn(await openSession(helm("skills/manual"), { host }))).toContain(DESCRIPTION);
  });

  test("is never made of mem's own skills", async () => {
    const own =
      "---\ndescription: Skill health, and the route for a task.\n---\nGo.\n<!-- Written by `mem install` -->\n";
    for (const others of [{}, helm()]) {
      const session = await openSession({ ...others, ".claude/skills/memento/SKILL.md": own });
      expect(await offerIn(session, "fix the health route")).toBeUndefined();
    }
  });

  test("is never made of a skill that is kept for people", async () => {
    const session = await openSession(helm(".claude/skills", "disable-model-invocation: true\n"));
    expect(await offerIn(session)).toBeUndefined();
  });

  test.each([
    ["fffsf", /^$|on 4 of 5 similar tasks/],
    ["ffffs", /^$|on 4 of 5 similar tasks/],
    ["fssss", /failed or fell short on 1 of 5 similar tasks/],
    ["ss", /succeeded on 2 similar tasks/],
  ])("after the runs %s tells of them", async (outcomes, told) => {
    const session = await openSession(helm());
    for (const outcome of outcomes) {
      const run = { skill: "helm-chart", task: TASK, outcome: outcome === "s" ? "success" : "failure" } as const;
      await createExperienceLog(session).log(run);
    }
    expect((await offerIn(session)) ?? "").toMatch(told);
  });

  test("counts the runs under a name that the skill gains after the model was saved", async () => {
    const session = await openSession(helm(), { storage: createFsStorage({ root: scratchFolder() }) });
    const log = createExperienceLog(session);
    for (const skill of ["helm-chart", "charts", "charts"]) await log.log({ skill, task: TASK, outcome: "success" });
    expect(await offerIn(session)).toContain("on 1 similar task");
    await session.write(helm(".claude/skills", "name: charts\n"));
    expect((await session.send({ ...prompt(TASK), session_id: "two" })).text).toContain("on 3 similar tasks");
  });

  test("is not made of a promoted skill without steps, or for the opposite task", async () => {
    const session = await openSession({});
    const lifecycle = createSkillLifecycle(session);
    for (let i = 0; i < 4; i++) await lifecycle.report({ status: "success", toolCalls: 8, summary: TASK });
    const skills = await lifecycle.candidates();
    expect(skills).toMatchObject([{ stage: "promoted" }]);
    expect(await offerIn(session)).toBeUndefined();
    expect((await createRouter({ storage: session.storage, skills })).skills).toEqual([]);

    const procedure = { description: DESCRIPTION, steps: ["Run helm create."] };
    await lifecycle.apply(await lifecycle.plan({ action: "describe", name: skills[0].name, procedure }));
    expect(await offerIn(session, "Delete the Helm chart for the billing service")).toBeUndefined();
    expect(await offerIn(session)).toContain(skills[0].name);
  });

  test.each(["project", "home"])("is made of a skill that is linked into the %s", async (place) => {
    const [root, home] = [scratchFolder(), scratchFolder()];
    const [linking, target] = place === "home" ? [home, scratchFolder()] : [root, join(home, "dotfiles")];
    writeFiles(target, helm("all"));
    mkdirSync(join(linking, ".claude/skills"), { recursive: true });
    symlinkSync(join(target, "all/helm-chart"), join(linking, ".claude/skills/charts"));
    const session = await openSession({}, { storage: createFsStorage({ root }), home, open: createFsStorage });
    expect(await offerIn(session)).toBe("[mem] The skill charts may fit this task. If it does, load it.");
  });
});

test.each([
  ["helm-chart", ["No, thanks"], "unknown"],
  ["helm-chart", ["helm install fails with a nil pointer"], "failure"],
  ["review", ["helm install fails with a nil pointer", "perfect"], "unknown"],
])("a run of %s, followed by %j, is %s", async (skill, prompts, status) => {
  const session = await openSession(helm());
  await session.send(after("Skill", { skill }), ran("ls"), stop(), ...prompts.map(prompt));
  expect((await createExperienceLog(session).read()).entries).toMatchObject([{ status }]);
});

describe("repeated work", () => {
  async function working(files = {}) {
    const call = (id: number) => [
      {
        type: "assistant",
        message: { content: [{ type: "tool_use", id, name: "Bash", input: { command: `./step${id}.sh` } }] },
      },
      { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content: "ok" }] } },
    ];
    const openTranscript = (task: string) =>
      [{ type: "user", message: { content: task } }, ...[1, 2, 3, 4, 5, 6, 7].flatMap(call)]
        .map((row) => JSON.stringify(row))
        .join("\n");
    const session = await openSession(files, { openTranscript });
    let agents = 0;
    async function delegate(task: string, session_id = "one") {
      const ids = { session_id, agent_id: `a${agents++}`, agent_type: "general" };
      const stopped = await session.send({ hook_event_name: "SubagentStop", ...ids, agent_transcript_path: task });
      expect(stopped.reply).toBeUndefined();
      return (await session.send({ ...after("Agent", {}), session_id })).text;
    }
    return { ...session, delegate };
  }

  test("asks the agent for steps once, and writes none of its commands into the project", async () => {
    const { delegate, storage, read } = await working();
    expect(await delegate(TASK)).toBeUndefined();
    expect(await delegate(TASK)).toMatch(/mem skills describe create-helm-chart-\w+ .*step7\.sh/);
    expect(await delegate(TASK)).toBeUndefined();
    expect(await delegate(TASK, "two")).toBeUndefined();
    for (const { path } of await storage.list("", { recursive: true })) expect(await read(path)).not.toContain(".sh");
  });

  test("asks whether a reworded task is the same one", async () => {
    const { delegate } = await working();
    await delegate("Draft the release notes for 2.1");
    expect(await delegate("Write a changelog entry covering this release")).toMatch(
      /rewording of: draft-release-notes-\w+\. .*mem skills merge/,
    );
    expect(await delegate(TASK)).toBeUndefined();
  });

  test.each([
    DESCRIPTION,
    "Design, organize and manage Helm charts for templating and packaging Kubernetes applications. Use when creating Helm charts or packaging deployments.",
  ])("makes no twin of the installed skill: %s", async (description) => {
    const text = `---\ndescription: ${description}\n---\nSteps.\n`;
    const { delegate, storage } = await working({ ".claude/skills/helm-chart-scaffolding/SKILL.md": text });
    await delegate(TASK);
    await delegate("Create a Helm chart for orders, with an ingress and resource limits. Lint it and report back.");
    await delegate("Rotate the TLS certificates");
    expect(await createSkillLifecycle({ storage }).candidates()).toMatchObject([
      { name: expect.stringContaining("rotate") },
    ]);
  });
});
