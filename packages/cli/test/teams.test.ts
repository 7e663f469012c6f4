import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ENABLED_CONFIG, type Scratch, scratchFolder, scratchProject } from "../../../scripts/test-support/scratch.js";
import { hook } from "./hook-support.js";
import { connect } from "./mcp-support.js";

const LOG = ".claude/memento/experience.jsonl";
const SKILL = {
  ".claude/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploy the app to staging.\n---\nSteps.\n",
};
const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
const memory = (slug: string, more = "") => ({
  [`memories/learning/${slug}.memory.md`]: `---\ntitle: About ${slug}\n${more}\n---\nDetails.\n`,
});

function send(project: Scratch, session: string, ...events: object[]) {
  return events.map((event) => hook(project, JSON.stringify({ session_id: session, cwd: project.root, ...event })));
}
const prompt = (text: string) => ({ hook_event_name: "UserPromptSubmit", prompt: text });
const stop = (reply = "Done.") => ({ hook_event_name: "Stop", last_assistant_message: reply });
const loaded = { hook_event_name: "PostToolUse", tool_name: "Skill", tool_input: { skill: "deploy" } };
const ran = (command: string, error?: string) => ({
  hook_event_name: error ? "PostToolUseFailure" : "PostToolUse",
  tool_name: "Bash",
  tool_input: { command },
  error: error && `Exit code 1\n${error}`,
});

function textUnder(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/\/\.(?:git|cache)(?:\/|$)/.test(entry.parentPath))
    .map((entry) => `${entry.name}\n${readFileSync(join(entry.parentPath, entry.name), "utf8")}`)
    .join("\n");
}
const codesOf = (project: Scratch, ...flags: string[]) =>
  project.memJson(["doctor", ...flags]).json.findings.flatMap(({ code }) => code ?? []);

describe("commands and prompts", () => {
  test("stay out of the project, and passwords are masked where they are kept", () => {
    const project = scratchProject({ ...ENABLED_CONFIG, ...SKILL });
    send(
      project,
      "one",
      prompt("deploy zanzibar/app.ts to staging, log in with marmalade, the password is hunter22"),
      loaded,
      ran("DB_PASSWORD_PROD=swordfish ./ship.sh"),
      ran("redis-cli -a opensesame flushall"),
      ran(`psql -c "ALTER USER app WITH PASSWORD 'letmein'"`, "bash: quokka: command not found"),
      stop(),
      prompt("no, use password tr0ub4dor on the kestrel cluster"),
    );
    const { id, task_signature } = JSON.parse(project.read(LOG).split("\n")[0]);
    expect(task_signature.keywords).toEqual(["deploy", "app", "staging"]);
    // A correction by hand, and the profile that it brings about, must not carry the text over.
    for (const task of ["a", "b"]) project.mem(["log", "deploy", task, "--outcome", "success"]);
    project.mem(["log", "--correct", id, "--outcome", "failure"]);
    const secrets = /hunter22|swordfish|opensesame|letmein|tr0ub4dor/i;
    expect(textUnder(project.root)).not.toMatch(secrets);
    expect(textUnder(project.root)).not.toMatch(/zanzibar|marmalad|ship\.sh|redis|psql|quokka|kestrel/i);
    expect(textUnder(project.home)).not.toMatch(secrets);
    expect(textUnder(project.home)).toContain("redis-cli -a [REDACTED] flushall");
    expect(codesOf(project)).not.toContain("logged_text");
  });

  test("still feed routing, reflection and guards, and a teammate gets the outcomes", async () => {
    const project = await connect({ ...ENABLED_CONFIG, ...SKILL });
    for (const id of ["a", "b", "c"]) {
      send(project, id, prompt("zanzibar quokka rollout"), loaded, ran("./ship.sh"), stop(), prompt("perfect"));
      send(project, id, prompt("chart upgrade"), loaded, ran("helm up", "bash: helm: command not found"), stop());
    }
    expect(project.memJson(["route", "zanzibar quokka rollout"]).json.skill).toBe("deploy");
    expect(send(project, "new", prompt("zanzibar quokka rollout"))[0]).toContain("The skill deploy");
    expect(project.mem(["reflect", "deploy"]).stdout).toContain("helm");
    expect(project.mem(["harness", "deploy", "--dry-run"]).stdout).toContain("helm is not installed");
    project.mem(["profile", "deploy"]);

    expect(JSON.stringify(await project.call("reflect", { skill: "deploy" }))).toContain("helm");
    await project.call("log", { skill: "deploy", task: "kestrel", outcome: "success", commands: ["./kestrel"] });
    expect(textUnder(project.root)).not.toMatch(/zanzibar|helm|kestrel/);

    const teammate = project.memJson(["profile", "deploy"], { env: { HOME: scratchFolder() } }).json;
    expect(teammate).toMatchObject({ stats: { success: 4, failure: 3 }, diagnostics: [] });
  });

  test("are found in an earlier version's log, and moved out on request", () => {
    const run = (id: string) => ({
      ...{ id, ts: "2026-03-01T09:00:00+00:00", skill: "deploy", task_terms: "deploy hunter22", team: "web" },
      task_signature: { intent: "deploy", scale: "single_file", domain: "general", keywords: ["deploy", "hunter22"] },
      outcome: { status: "failure", user_feedback: null },
      cause: { kind: "missing_tool", subject: "helm" },
      observed: { commands: ["redis-cli -a opensesame ping"] },
    });
    const verdict = {
      id: "v",
      skill: "deploy",
      corrects: "a",
      outcome: { status: "failure", user_feedback: "kestrel" },
    };
    const original = { id: "o", ts: "2026-02-01T09:00:00+00:00", skill: "deploy", outcome: { status: "success" } };
    const lines = [original, run("a"), run("b"), verdict].map((line) => JSON.stringify(line));
    const project = scratchProject({ ...SKILL, [LOG]: `${lines.join("\r\n")}\r\ntorn\r\n` });
    const before = project.read(LOG);
    expect(codesOf(project)).toContain("logged_text");
    expect(project.read(LOG)).toBe(before);

    expect(codesOf(project, "--fix")).not.toContain("logged_text");
    expect(codesOf(project)).not.toContain("logged_text");
    const after = project.read(LOG).split("\r\n");
    expect([after[0], JSON.parse(after[1]).team, after[4]]).toEqual([lines[0], "web", "torn"]);
    expect(textUnder(project.root)).not.toMatch(/hunter22|opensesame|kestrel|helm/);
    expect(textUnder(project.home)).not.toContain("opensesame");
    expect(project.memJson(["profile", "deploy"]).json.stats).toMatchObject({ success: 1, failure: 2 });
    expect(project.mem(["harness", "deploy", "--dry-run"]).stdout).toContain("helm is not installed");
  });

  test("are moved out without touching a line that is not UTF-8", () => {
    const run = { id: "a", ts: "2026-03-01T09:00:00Z", skill: "deploy", outcome: { status: "failure" } };
    const line = JSON.stringify({ ...run, observed: { commands: ["helm up"] } });
    const latin1 = Buffer.from("caf\xe9\n", "latin1");
    const project = scratchProject({ ...SKILL, [LOG]: Buffer.concat([latin1, Buffer.from(`${line}\n`)]) });
    project.mem(["doctor", "--fix"]);
    expect(project.read(LOG)).not.toContain("helm up");
    expect(readFileSync(join(project.root, LOG)).subarray(0, latin1.length)).toEqual(latin1);
  });
});

test.each([
  'Send cookies with `credentials: "include"`',
  "Set `pad_token=eos_token` before batching",
  "Export `GOOGLE_APPLICATION_CREDENTIALS=./keys/sa.json` first",
])("the lesson %j is saved and delivered as written", (title) => {
  const project = scratchProject(ENABLED_CONFIG);
  project.mem(["remember", "--type", "learning", "--title", title, "--when", "asks: checkout"]);
  expect(project.memJson(["list"]).json.memories).toMatchObject([{ title }]);
  const [reply] = send(project, "one", prompt("mend the checkout"));
  expect(JSON.parse(reply).hookSpecificOutput.additionalContext).toContain(title);
});

describe("after mem init", () => {
  function repeatTask(project: Scratch, id: string) {
    const run = { completion_status: "success", tool_calls: 7, session_id: id };
    const input = JSON.stringify({ ...run, transcript_summary: "Draft the release notes", steps: ["Read the log."] });
    project.mem(["skills", "trigger"], { input });
  }
  function mergeBranches(project: Scratch, work: (side: string) => void) {
    project.commit();
    for (const side of ["left", "right"]) {
      project.git("switch", "--quiet", "--create", side, "main");
      work(side);
      project.commit(side);
    }
    // A new clone has none of this one's git config, as on a forge.
    const clone = join(scratchFolder(), "clone");
    project.git("clone", "--quiet", "--branch", "left", project.root, clone);
    project.git("-C", clone, "merge", "--no-edit", "origin/right");
    project.git("pull", "--quiet", "--ff-only", clone, "left");
  }

  test("branches that each save, cite, use a skill, repeat a task, import and sleep merge cleanly", () => {
    const rules = ["- Never run `git push --force`.", "- Never edit `LICENSE`.", "- Never run `make clean`."];
    const project = scratchProject({
      ...SKILL,
      ...memory("pnpm"),
      ...memory("new"),
      "AGENTS.md": `${rules.join("\n")}\n`,
    });
    project.write({ ...memory("left", "strength: 20"), ...memory("right", "strength: 20") });
    project.mem(["init"]);
    project.mem(["import", "--yolo"]);
    repeatTask(project, "first");
    send(project, "first", stop("[memory:About pnpm]"));
    mergeBranches(project, (side) => {
      const isLeft = side === "left";
      project.mem(["remember", "--type", "idea", "--title", isLeft ? "Cache the rates" : "Shrink the images"]);
      send(project, side, prompt("deploy it"), loaded, ran("ls"), stop("[memory:About pnpm] [memory:About new]"));
      repeatTask(project, side);
      const edited = isLeft
        ? ["- Never run `npm ci`.", ...rules]
        : [rules[0], "- Never run `yarn`.", "- Never edit `NOTICE`.", ...rules.slice(1)];
      project.write({ "AGENTS.md": `${edited.join("\n")}\n` });
      project.mem(["import", "--yolo"]);
      project.mem(["sleep", "--yolo", "--skip", isLeft ? "right" : "left"]);
    });

    expect(project.memJson(["refs", "list"]).json).toMatchObject({
      trackers: [
        { slug: "pnpm", references: 3, recent_references: [{ count: 1 }, { count: 1 }, { count: 1 }] },
        { slug: "new", references: 2 },
      ],
      diagnostics: [],
    });
    const { skills } = project.memJson(["skills", "list", "--all"]).json;
    expect(skills).toMatchObject([{ stage: "draft", invocation_count: 2 }]);
    expect(JSON.parse(project.read(`skills/auto-draft/${skills[0].name}/meta.json`)).status).toBe("DRAFT");
    expect(project.read(LOG).trim().split("\n")).toHaveLength(2);
    expect(project.read(`.ai-ignored/executed/rem-${daysAgo(0).replaceAll("-", "")}.md`)).toMatch(/`left`.*`right`/s);
    const imported = project.memJson(["import", "--yolo"]).json.memories;
    expect(imported.map(({ status, source }) => `${status} ${source.from}`)).toEqual(
      [1, 2, 3, 4, 5, 6].map((line) => `unchanged ${line}`),
    );
    expect(project.mem(["show", imported[5].slug]).stdout).toContain("AGENTS.md:6");
    expect(project.memJson(["doctor"]).json.findings.filter(({ status }) => status === "error")).toEqual([]);

    repeatTask(project, "third");
    expect(project.memJson(["skills", "list"]).json.skills).toMatchObject([{ stage: "promoted", invocation_count: 3 }]);
  });

  test.each([
    ["one branch promotes", { left: 3, right: 1 }],
    ["both promote", { left: 3, right: 3 }],
  ])("a draft that %s merges with every use counted", (_, uses) => {
    const project = scratchProject();
    project.mem(["init"]);
    repeatTask(project, "first");
    mergeBranches(project, (side) => {
      for (let i = 0; i < uses[side]; i++) repeatTask(project, side + i);
    });
    expect(project.memJson(["skills", "list", "--all"]).json).toMatchObject({
      skills: [{ stage: "promoted", invocation_count: uses.left + uses.right }],
      diagnostics: [],
    });
  });

  test("the merge driver is set up for one clone only", () => {
    const project = scratchProject({ ".gitignore": "dist" });
    project.mem(["init"]);
    project.commit();
    expect(project.memJson(["init"]).json.status).toBe("unchanged");
    project.mem(["refs", "setup-merge"]);
    expect(project.git("check-attr", "merge", "a.refs.yml")).toContain("mem-refs");
    expect(project.git("status", "--porcelain")).toBe("");
    expect(project.read(".gitignore")).toMatch(/^dist\n/);
  });

  test("doctor offers the same to an existing project, and finds conflict markers", () => {
    const config = { flags: { enableMemories: true }, cruxMemories: { storage: { indexFile: "my notes/index.yml" } } };
    const project = scratchProject({ ".crux/crux-memories.json": JSON.stringify(config) });
    project.mem(["remember", "--type", "idea", "--title", "Cache the rates"]);
    project.commit();
    expect(codesOf(project)).toContain("merge_setup_missing");
    expect(project.git("status", "--porcelain")).toBe("");
    project.mem(["doctor", "--fix"]);
    project.commit();
    expect(codesOf(project).join()).not.toMatch(/merge|tracked/);
    expect([project.git("ls-files", "my notes"), project.exists("my notes/index.yml")]).toEqual(["", true]);

    const conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n";
    project.write({
      [LOG]: conflict,
      "memories/idea/torn.memory.md": `---\ntitle: Torn\n---\n${conflict}`,
      "memories/idea/example.memory.md": `---\ntitle: Example\n---\n\`\`\`\n${conflict}\`\`\`\n`,
    });
    const { status, json } = project.memJson(["doctor"]);
    const found = json.findings
      .filter(({ code }) => code === "conflict_markers")
      .map(({ message }) => message.split(": ")[0]);
    expect([status, found]).toEqual([1, ["memories/idea/torn.memory.md:4", `${LOG}:1`]]);
  });
});

describe("sleep", () => {
  const OLD = {
    ...memory("plain", `created: ${daysAgo(400)}`),
    ...memory("rule", `created: ${daysAgo(400)}\nwhen:\n  runs: [make clean]`),
  };
  const configWith = (referenceTracking: object) => ({
    ".crux/crux-memories.json": JSON.stringify({
      flags: { enableMemories: true },
      cruxMemories: { referenceTracking },
    }),
  });
  const archived = (project: Scratch) => project.memJson(["sleep", "--dry-run"]).json.actions.map(({ slug }) => slug);
  const every20Days = Array.from({ length: 12 }, (_, i) => 20 * i).reverse();

  /** One conversation on each of these days, in a process of its own with a clock that is set back. */
  function workOn(project: Scratch, days: number[], command = "ls") {
    const script = `const { createMem } = await import(${JSON.stringify(import.meta.resolve("@mem/sdk"))});
      for (const day of ${JSON.stringify(days)}) {
        const session = createMem({ dir: ".", now: () => new Date(Date.now() - day * 86400000) }).session();
        await session.start();
        await session.beforeTool({ id: "1", name: "Bash", input: { command: ${JSON.stringify(command)} } });
        await session.endTurn({ replies: ["Done."] });
      }`;
    expect(project.node(["--input-type=module", "--eval", script]).stderr).toBe("");
  }

  test("archives nothing where nothing was ever counted, or where counting has just begun", () => {
    const project = scratchProject({ ...ENABLED_CONFIG, ...OLD, ...memory("cited") });
    expect(archived(project)).toEqual([]);
    send(project, "one", { hook_event_name: "SessionStart", source: "startup" }, stop("[memory:About cited]"));
    expect(archived(project)).toEqual([]);
  });

  test("archives what it saw unused, but not a rule that fired yesterday", () => {
    const project = scratchProject({ ...ENABLED_CONFIG, ...OLD });
    workOn(project, every20Days);
    expect(archived(project)).toEqual(["plain", "rule"]);
    workOn(project, [1], "make clean");
    expect(archived(project)).toEqual(["plain"]);
  });

  test("does not count the months in which nobody worked", () => {
    const project = scratchProject({ ...ENABLED_CONFIG, ...OLD });
    workOn(project, [390, 380, 0]);
    expect(archived(project)).toEqual([]);
  });

  test("does not count the time in which agents were not asked to cite", () => {
    const project = scratchProject({ ...configWith({ indicateInOutput: false }), ...OLD });
    workOn(project, every20Days);
    expect(archived(project)).toEqual([]);
    project.write(configWith({ indicateInOutput: true }));
    expect(archived(project)).toEqual([]);
  });

  test("without hooks, goes by the trackers, which say nothing of firings", () => {
    const tracker = {
      ".crux/reference-tracking/cited.refs.yml": `references: 1\nstrength: 1\nlast_referenced: ${daysAgo(200)}\n`,
    };
    expect(archived(scratchProject({ ...ENABLED_CONFIG, ...OLD, ...memory("cited"), ...tracker }))).toEqual([
      "cited",
      "plain",
    ]);
  });
});
