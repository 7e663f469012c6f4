import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createMem } from "@mem/sdk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ENABLED_CONFIG, type Scratch, scratchFolder, scratchProject } from "../../../scripts/test-support/scratch.js";

const LOG = ".claude/memento/experience.jsonl";
const SKILLS = ["invoices", "deploy", "certificates"];
const TASKS = [
  "render the monthly invoice",
  "deploy the staging cluster",
  "rotate expiring certificates",
  "render the cluster map",
];
const START = Date.UTC(2026, 2, 1);

const skillFile = (name: string, description: string) => ({
  [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\n1. Do it.\n`,
});
const runLine = (id: number, skill: string, task: string, status: string, minute = id) =>
  `${JSON.stringify({ id: `exp_${id}`, ts: new Date(START + minute * 60_000), skill, task_terms: task, outcome: { status } })}\n`;
const lesson = (n: number, task: string, blocks: boolean) => ({
  [`memories/learning/m${n}.memory.md`]: `---\ntitle: Ask Priya before you ${task}\ndescription: Lesson ${n}\nwhen: {runs: [tool${n % 3}]}\n${blocks ? "enforce: block\n" : ""}---\n`,
});
const triggerFile = (n: number, task: string) => ({
  ".workflow/synapsys/.synapsys.json": "{}",
  [`.workflow/synapsys/m${n}.md`]: `---\ndescription: First ${task}\nevents: PreToolUse\ntrigger_pretool: Bash:tool${n % 3}\n---\n`,
});
const cacheFiles = ({ home }: Scratch) =>
  readdirSync(join(home, ".cache"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

interface World {
  project: Scratch;
  now: () => Date;
  days: number;
  runs: number;
}

const append = ({ project }: World, text: string) => appendFileSync(join(project.root, LOG), text);
const rewrite = ({ project }: World, edit: (text: string) => string) =>
  project.write({ [LOG]: edit(project.read(LOG)) });
const skillOf = (n: number) => SKILLS[n % SKILLS.length];
const taskOf = (n: number) => TASKS[n % TASKS.length];
const statusOf = (n: number) => ["success", "failure", "unknown", "success", "partial"][n % 5];

const CHANGES: Record<string, (world: World, n: number) => unknown> = {
  run: (world, n) => append(world, runLine(world.runs++, skillOf(n), taskOf(n), statusOf(n))),
  manyRuns(world, n) {
    for (let i = 0; i < 210; i++)
      append(world, runLine(world.runs++, skillOf(n), taskOf(i), statusOf(i + n), (i * 7) % 90));
  },
  async privateRun({ project, now }, n) {
    const router = await createMem({ dir: project.root, env: project.env, now }).router();
    await router.log({ skill: skillOf(n), task: `${taskOf(n)} for Priya`, outcome: "success", private: true });
  },
  verdict: (world, n) =>
    append(
      world,
      `${JSON.stringify({ id: "v", corrects: `exp_${n % 3}`, skill: skillOf(n), outcome: { status: statusOf(n) } })}\n`,
    ),
  tornLine: (world) => append(world, '{"id":"exp_torn","ts":'),
  editOfTheSameLength: (world) => rewrite(world, (text) => text.replace("success", "failure")),
  truncation: (world) => rewrite(world, (text) => text.slice(0, text.length >> 1)),
  lostState: ({ project }) => rmSync(join(project.home, ".local"), { recursive: true, force: true }),
  skill: ({ project }, n) => project.write(skillFile(skillOf(n), taskOf(n))),
  lesson: ({ project }, n) => project.write(lesson(n % 4, taskOf(n), n > 15)),
  brokenLesson: ({ project }, n) => project.write({ [`memories/learning/m${n % 4}.memory.md`]: "---\ntitle: Open\n" }),
  triggerFile: ({ project }, n) => project.write(triggerFile(n % 4, taskOf(n))),
  deletion: ({ project }, n) => rmSync(join(project.root, `memories/learning/m${n % 4}.memory.md`), { force: true }),
  nextMonth(world) {
    world.days += 30;
  },
  branchSwitch({ project }) {
    project.commit();
    project.git("checkout", "--quiet", project.git("branch", "--show-current") === "main" ? "other" : "main");
  },
  damagedCache({ project }, n) {
    const files = cacheFiles(project);
    for (const file of files.filter((_, i) => i % 4 === n % 4))
      writeFileSync(
        file,
        readFileSync(file).map((byte, i) => (i === 30 ? byte ^ 1 : byte)),
      );
  },
};

/** What a new process says, with this cache folder. */
async function answers({ project, now }: World, XDG_CACHE_HOME = "") {
  const mem = createMem({ dir: project.root, env: { ...project.env, XDG_CACHE_HOME }, now, learn: "off" });
  const said: unknown[] = [await mem.list()];
  for (const task of TASKS.slice(0, 2))
    said.push(await mem.route(task), await mem.session().prompt(`ask Priya, then ${task}`));
  for (const command of ["tool0", "tool1"])
    said.push(await mem.session().beforeTool({ name: "bash", input: { command } }));
  const router = await mem.router();
  expect(said[1]).toEqual({ ...(await router.route(TASKS[0])), diagnostics: expect.any(Array) });
  return said;
}

test("cached and cold answers are equal after any mix of appends, edits, rewrites and branch switches", async () => {
  const changes = fc.array(fc.tuple(fc.constantFrom(...Object.keys(CHANGES)), fc.nat(20)), {
    minLength: 6,
    maxLength: 10,
  });
  await fc.assert(
    fc.asyncProperty(changes, async (steps) => {
      const project = scratchProject({
        ...ENABLED_CONFIG,
        ...Object.assign(
          {},
          ...SKILLS.map((name, i) => ({ ...skillFile(name, TASKS[i]), ...lesson(i, TASKS[i], false) })),
        ),
        [LOG]: SKILLS.map((skill, i) => runLine(i, skill, TASKS[i], "success")).join(""),
      });
      project.commit();
      project.git("branch", "other");
      const world: World = { project, days: 1, runs: 3, now: () => new Date(START + world.days * 86_400_000) };
      await answers(world);
      for (const [name, n] of steps) {
        await CHANGES[name](world, n);
        expect(await answers(world)).toEqual(await answers(world, scratchFolder()));
      }
    }),
    { seed: 20261230, numRuns: 12 },
  );
});

test("a new line of the log rewrites only a few files of the cache", async () => {
  const names = Array.from({ length: 12 }, (_, i) => `skill${i}`);
  const project = scratchProject({
    ...Object.assign({}, ...names.map((name) => skillFile(name, `Tends ${name}`))),
    [LOG]: names.map((name, i) => runLine(i, name, taskOf(i), "success")).join(""),
  });
  const route = () => createMem({ dir: project.root, env: project.env, now: () => new Date(START) }).route(TASKS[0]);
  const contents = () => cacheFiles(project).map((file) => `${file} ${readFileSync(file, "base64")}`);
  await route();
  const before = contents();
  await route();
  expect(contents()).toEqual(before);
  appendFileSync(join(project.root, LOG), runLine(99, "skill3", TASKS[0], "success"));
  await route();
  expect(before.length).toBeGreaterThan(12);
  expect(contents().filter((file) => !before.includes(file))).toHaveLength(3);
});

test("a long rebuild is spread over prompts, with no suggestion meanwhile, and blocks do not wait for it", async () => {
  const names = Array.from({ length: 150 }, (_, i) => `skill${i}`);
  const project = scratchProject({
    ...Object.assign({}, ...names.map((name) => skillFile(name, `Tends ${name}`))),
    ...skillFile("rotate-certificates", "Rotate expiring TLS certificates on the load balancer"),
    ...lesson(0, "tag", true),
  });
  mkdirSync(join(project.root, ".claude/memento"));
  for (const name of names)
    appendFileSync(
      join(project.root, LOG),
      Array.from({ length: 200 }, (_, i) => runLine(i, name, `tend ${name}`, "success")).join(""),
    );
  const session = () => createMem({ dir: project.root, env: project.env }).session();
  const offer = async () =>
    (await session().prompt("Rotate the expiring TLS certificates on the load balancer")).context;
  expect(await offer()).toBe("");
  expect((await session().beforeTool({ name: "bash", input: "tool0" })).block).toBeDefined();
  expect(await offer()).toContain("rotate-certificates");
});
