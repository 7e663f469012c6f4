import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Figure, formatMs, seededRandom, timeInTurns } from "../measure.js";
import { bash, writeTriggerStore } from "../trigger-store.js";

const HOOK = fileURLToPath(new URL("../../../cli/bin/mem-hook.cjs", import.meta.url));
const LOG = ".claude/memento/experience.jsonl";
const LTS = 24;
/** By the number of memories. There are ten logged runs for each, and 100 skills. */
const BOUNDS = new Map([
  [200, { call: 1.4, other: 2.5, edited: 4 }],
  [1000, { call: 1.9, other: 3, edited: 5 }],
  [10_000, { call: 8, other: 8, edited: 20 }],
]);

/** Every event of a turn in a project that has been lived in, on this Node and on the current LTS. */
export async function measure(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), "mem-bench-"));
  try {
    const figures: Figure[] = [];
    for (const count of BOUNDS.keys())
      figures.push(...(await measureTurn(join(folder, `${count}`), count, process.execPath)));
    const lts = findLts(folder);
    return lts ? [...figures, ...(await measureTurn(join(folder, "lts"), 1000, lts))] : figures;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function findLts(folder: string): string | undefined {
  if (process.version.startsWith(`v${LTS}.`)) return undefined;
  const prefix = join(folder, "node");
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", `nodejs=${LTS}`];
  if (spawnSync("micromamba", args).status === 0) return join(prefix, "bin/node");
  console.error(
    `Node ${LTS} is left out, because micromamba could not install it. Run the benchmark with that Node instead.`,
  );
  return undefined;
}

async function measureTurn(folder: string, count: number, node: string): Promise<Figure[]> {
  const [cwd, transcript] = [join(folder, "project"), join(folder, "transcript.jsonl")];
  const project = createProject(cwd, transcript, count);
  const run = (args: string[], input = ""): string =>
    execFileSync(node, args, { cwd, input, encoding: "utf8", env: { HOME: join(folder, "home") } });
  let round = 0;
  const send = (hook_event_name: string, fields: object, expected = ""): void => {
    const payload = { hook_event_name, session_id: `s${round}`, cwd, transcript_path: transcript, ...fields };
    const reply = run([HOOK, "--host", "claude"], JSON.stringify(payload));
    if (!reply.includes(expected)) throw new Error(`Wrong answer to ${hook_event_name}: ${reply}`);
  };
  const { bare, grow, ...times } = await timeInTurns({
    bare: () => run(["-e", ""]),
    start: () => send("SessionStart", { source: "startup" }),
    prompt: () => send("UserPromptSubmit", { prompt: "Renew the expired signing key" }, "renew-key"),
    "before a call": () => send("PreToolUse", bash("git push --force origin main"), "force-with-lease"),
    "after a call": () => send("PostToolUse", { ...bash("ls"), tool_response: { stdout: "src" } }),
    "failed call": () => send("PostToolUseFailure", { ...bash("npm test"), error: "Exit code 1\n2 tests failed" }),
    stop: () => send("Stop", { last_assistant_message: "Done." }),
    grow: () => project.grow(++round),
    "call after an edit": () => send("PreToolUse", bash("tool0 run"), `Edition ${round}.`),
  });
  const bounds = BOUNDS.get(count);
  const version = run(["--version"]).split(".")[0];
  return Object.entries(times).map(([name, time]) => ({
    name: `${name}, ${count.toLocaleString("en")} memories, Node ${version}`,
    ratio: time / bare,
    baseline: `bare Node (${formatMs(bare)})`,
    atMost: name.endsWith("edit")
      ? bounds?.edited
      : /^(?:start|before|after)/.test(name)
        ? bounds?.call
        : bounds?.other,
  }));
}

/** Half of the memories are trigger files. `grow` edits a lesson, logs a run and adds a turn to the transcript. */
function createProject(root: string, transcript: string, count: number): { grow(round: number): void } {
  const random = seededRandom(8);
  const words = (length: number): string => Array.from({ length }, () => `term${random(2000).toString(36)}`).join(" ");
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const writeLesson = (i: number, body: string): void =>
    write(
      `memories/learning/m${i}.memory.md`,
      `---\ntitle: Lock tool${i} first\ndescription: ${words(12)}\nwhen:\n  runs: [tool${i}]\n---\n${body}\n`,
    );
  const writeSkill = (name: string, description: string): void =>
    write(`.claude/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: ${description}\n---\n1. Do it.\n`);
  const line = (value: object): string => `${JSON.stringify(value)}\n`;
  const loggedRun = (i: number): string =>
    line({
      id: `exp_${i}`,
      ts: new Date(),
      skill: `skill-${i % 99}`,
      task_terms: words(10),
      outcome: i % 5 ? "success" : "failure",
    });
  const turn = (): string =>
    line({ type: "user", message: { role: "user", content: words(10) } }) +
    line({ type: "assistant", message: { role: "assistant", content: [{ type: "text", text: words(400) }] } });

  mkdirSync(join(root, ".git"), { recursive: true });
  writeTriggerStore(root, count / 2);
  for (let i = 0; i < count / 2; i++) writeLesson(i, words(20));
  for (let i = 0; i < 99; i++) writeSkill(`skill-${i}`, words(25));
  writeSkill("renew-key", "Renew an expired signing key");
  write(LOG, Array.from({ length: count * 10 }, (_, i) => loggedRun(i)).join(""));
  writeFileSync(transcript, Array.from({ length: count / 2 }, turn).join(""));
  return {
    grow(round) {
      writeLesson(0, `Edition ${round}.`);
      appendFileSync(join(root, LOG), loggedRun(count * 10 + round));
      appendFileSync(transcript, turn());
    },
  };
}
