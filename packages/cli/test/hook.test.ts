import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import {
  ENABLED_CONFIG,
  type Scratch,
  scratchFolder,
  scratchProject,
  writeFiles,
} from "../../../scripts/test-support/scratch.js";
import { call, HOOK_BIN, hook, rule, STORE, startHook } from "./hook-support.js";

const BLOCK = rule("no-force", "git push.*--force", "enforce: block");
const LESSON =
  '---\ntitle: Run the migrations\ntype: learning\ntrigger_pretool: ["Bash:npm start"]\n---\nMigrate first.\n';
const faultsOf = (project: Scratch) =>
  project.memJson(["doctor"]).json.findings.filter(({ check }: { check: string }) => check === "faults");

function filesUnder(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path));
  return paths.filter((path) => statSync(path).isFile());
}

/** Node 20 reads files' status through its private binding. Without one, the hook takes the path of every later release. */
const WITHOUT_BINDING = "process.binding = undefined;";

test.each([
  ["as this Node does it", ""],
  ["through Node's public calls", WITHOUT_BINDING],
])("an edited, added, renamed or deleted memory takes effect on the very next event, %s", (_, preload) => {
  const project = scratchProject({ ...ENABLED_CONFIG, ...rule("a", "aaa", "fire_mode: always") });
  writeFiles(project.home, { "preload.cjs": preload });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(project.home, "preload.cjs"))}` };
  const answer = (command: string) => hook(project, call(project, command), undefined, env);
  const file = join(project.root, STORE, "a.md");
  expect(answer("aaa")).toContain("Body of a.");
  const { mtime } = statSync(file);
  writeFileSync(file, readFileSync(file, "utf8").replace("aaa", "bbb"));
  utimesSync(file, mtime, mtime);
  expect(answer("bbb")).toContain("Body of a.");
  renameSync(file, file.replace("a.md", "z.md"));
  expect(answer("bbb")).toContain('name=\\"z\\"');
  rmSync(file.replace("a.md", "z.md"));
  expect(answer("bbb")).toBe("");
  project.write(rule("b", "bbb"));
  expect(answer("bbb")).toContain("Body of b.");

  project.write({ "memories/learning/migrate.memory.md": LESSON });
  expect(answer("npm start")).toContain("Run the migrations");
  project.write({ "memories/learning/migrate.memory.md": LESSON.replace("type: learning", "type: archived") });
  expect(answer("npm start")).toBe("");
});

test("an edited or deleted config takes effect on the very next event", () => {
  const project = scratchProject(BLOCK);
  const file = ".crux/crux-memories.json";
  const denies = () => hook(project, call(project, "git push --force")).includes('"deny"');
  project.write({ [file]: '{"hooks":{"blocking":true }}' });
  expect(denies()).toBe(true);
  project.write({ [file]: '{"hooks":{"blocking":false}}' });
  expect(denies()).toBe(false);
  rmSync(join(project.root, file));
  expect(denies()).toBe(true);
});

test("a store in the home folder, and one behind a link, are followed too", () => {
  const project = scratchProject({ ...BLOCK, "notes/linked.md": Object.values(rule("linked", "one"))[1] });
  symlinkSync("../../notes/linked.md", join(project.root, STORE, "linked.md"));
  expect(hook(project, call(project, "one"))).toContain("Body of linked.");
  project.write({ "notes/linked.md": Object.values(rule("linked", "two", "fire_mode: always"))[1] });
  expect(hook(project, call(project, "two"))).toContain("Body of linked.");
  writeFiles(project.home, rule("mine", "three", "", ".claude/synapsys-shared"));
  expect(hook(project, call(project, "three"))).toContain("Body of mine.");
});

test("the project's lessons hold in a repository nested inside it", () => {
  const project = scratchProject({
    ...ENABLED_CONFIG,
    "memories/learning/m.memory.md": LESSON,
    "vendor/lib/.git/HEAD": "",
  });
  const input = call(project, "npm start", { cwd: join(project.root, "vendor/lib") });
  expect(hook(project, input, undefined, { CLAUDE_PROJECT_DIR: project.root })).toContain("Migrate first.");
});

test.each([
  ["cut short", (bytes: Buffer) => bytes.subarray(0, bytes.length >> 1)],
  ["zeroed in the middle", (bytes: Buffer) => bytes.fill(0, bytes.length >> 2, bytes.length >> 1)],
  ["edited", (bytes: Buffer) => Buffer.from(bytes.toString("latin1").replaceAll('"block"', '"advis"'), "latin1")],
])("a cache that is %s is rebuilt", (_, damage) => {
  const project = scratchProject(BLOCK);
  const answer = hook(project, call(project, "git push --force"));
  expect(answer).toContain('"deny"');
  for (const file of filesUnder(join(project.home, ".cache"))) writeFileSync(file, damage(readFileSync(file)));
  for (const _ of [1, 2]) expect(hook(project, call(project, "git push --force"))).toBe(answer);
});

/** Runs the hook, and puts HEAVY before the reply if it loaded the bundle of parsers. */
function spyOn(project) {
  const spy = join(project.home, "spy.cjs");
  const source = `const fs = require("fs"), open = fs.openSync;
    fs.openSync = (path, ...rest) => (/hook-handlers.cjs/.test(path) && fs.writeSync(1, "HEAVY"), open(path, ...rest));`;
  writeFileSync(spy, source);
  return (input: string) => project.node(["-r", spy, HOOK_BIN, "--host=claude"], { input }).stdout;
}

test("a warm tool event or prompt loads only the light bundle, and changes nothing in the project", () => {
  const project = scratchProject({ ...ENABLED_CONFIG, ...rule("lease", "git push") });
  project.commit();
  const spied = spyOn(project);
  expect(spied(call(project, "ls"))).toBe("HEAVY");
  expect(spied(call(project, "git push"))).toMatch(/^\{.*Body of lease/);
  expect(spied(call(project, "ls", { hook_event_name: "PostToolUse" }))).toBe("");
  expect(spied(call(project, "", { hook_event_name: "UserPromptSubmit", prompt: "hello" }))).toBe("");
  expect(project.git("status", "--porcelain", "--ignored")).toBe("");
});

test("a warm prompt is offered a skill by the light bundle, and each change to the skills counts at once", () => {
  const skill = (description: string) => `---\ndescription: ${description}\n---\n\n1. Do it.\n`;
  const [certificates, invoices] = ["Rotate expiring TLS certificates", "Export the monthly invoices"];
  const project = scratchProject({ ...ENABLED_CONFIG, ".claude/skills/first/SKILL.md": skill(certificates) });
  const spied = spyOn(project);
  let sessions = 0;
  const ask = (prompt: string) =>
    spied(call(project, "", { hook_event_name: "UserPromptSubmit", prompt, session_id: `s${sessions++}` }));
  expect(ask(certificates)).toMatch(/^HEAVY.*skill first may fit/);
  expect(ask(certificates)).toMatch(/^\{.*skill first may fit/);

  writeFiles(project.root, { ".claude/skills/first/SKILL.md": skill(invoices) });
  expect([ask(certificates), ask(invoices)]).toEqual(["HEAVY", expect.stringMatching(/^\{.*skill first may fit/)]);
  writeFiles(project.home, { ".claude/skills/mine/SKILL.md": skill(certificates) });
  expect(ask(certificates)).toMatch(/skill mine may fit/);
  writeFiles(project.home, {
    ".claude/skills/mine/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
  });
  expect(ask(certificates)).toBe("HEAVY");
  rmSync(join(project.root, ".claude/skills/first"), { recursive: true });
  expect(ask(invoices)).toBe("HEAVY");
});

test("bad input, an unknown event or flag and an unreadable store block nothing, and mem doctor shows why", () => {
  const project = scratchProject();
  const outside = scratchFolder();
  writeFiles(outside, BLOCK);
  symlinkSync(join(outside, ".workflow"), join(project.root, ".workflow"));
  const push = call(project, "git push --force");
  expect(
    [
      hook(project, ""),
      hook(project, '{"prompt": "my secret'),
      hook(project, "[]"),
      hook(project, call(project, "ls", { hook_event_name: "Lunch" })),
      hook(project, push, ["--host", "claude", "--fast"]),
      hook(project, push, ["--host", "vim"]),
    ].join(""),
  ).toBe("");
  expect(JSON.parse(hook(project, push))).toEqual({ systemMessage: expect.stringContaining("symbolic link") });
  const messages = JSON.stringify(faultsOf(project));
  for (const cause of ["was empty", "not valid JSON", "hook_event_name", "Lunch", "--fast", "vim", "symbolic link"]) {
    expect(messages).toContain(cause);
  }
  expect(messages).not.toContain("my secret");
  project.mem(["doctor", "--clear-faults"]);
  expect(faultsOf(project)).toMatchObject([{ status: "ok" }]);
});

test("a block holds with no usable home folder, and on a 5 MB payload", () => {
  const project = scratchProject({ ...BLOCK, "a-file": "" });
  const input = call(project, "git push --force", { padding: "é".repeat(2_500_000) });
  for (const HOME of ["", join(project.root, "a-file")])
    expect(hook(project, input, undefined, { HOME })).toContain('"deny"');
});

test("16 hooks at once deliver a once-only memory in full once", async () => {
  const project = scratchProject(rule("lease", "git push"));
  const outputs = await Promise.all(
    Array.from({ length: 16 }, () => startHook(project, call(project, "git push")).output),
  );
  expect(outputs.filter((output) => output.includes("Body of lease."))).toHaveLength(1);
  expect(outputs.filter((output) => output.includes("Still applies"))).toHaveLength(1);
});

test.skipIf(process.platform === "win32")(
  "200 events, some killed midway, leave no process and no stuck lock",
  async () => {
    const project = scratchProject(rule("lease", "git push", "fire_mode: always"));
    const input = call(project, "git push");
    const groups: number[] = [];
    let [answered, lastMs] = [0, 50];
    async function lane(first: number) {
      for (let i = first; i < 200; i += 2) {
        const start = performance.now();
        const { child, output } = startHook(project, input);
        groups.push(child.pid ?? 0);
        // The writes come in the last part of a hook's life.
        if (i % 5 === 0) await sleep(lastMs * (0.7 + (i % 30) / 100)).then(() => child.kill("SIGKILL"));
        if ((await output).includes("Body of lease.")) answered++;
        if (i % 5 !== 0) lastMs = Math.min(performance.now() - start, 300);
      }
    }
    await Promise.all([lane(0), lane(1)]);
    expect(answered).toBeGreaterThanOrEqual(160);
    for (const group of groups) expect(() => process.kill(-group, 0)).toThrow("ESRCH");

    const state = join(project.home, ".local/state/mem");
    mkdirSync(join(state, `.mem-lock/${groups[0]}-dead0`), { recursive: true });
    for (const file of filesUnder(state)) if (/sessions.*json$/.test(file)) writeFileSync(`${file}.lock`, "{");
    project.write(rule("other", "other"));
    expect(hook(project, input)).toContain("Body of lease.");
    const { findings } = project.memJson(["doctor"]).json;
    expect(findings).toContainEqual(expect.objectContaining({ check: "faults", status: "ok" }));
    expect(Number(/fired (\d+) times/.exec(JSON.stringify(findings))?.[1])).toBeGreaterThan(answered);
  },
);
