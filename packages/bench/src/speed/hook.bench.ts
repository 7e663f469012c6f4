import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { createConfig, createInMemoryStorage } from "@mem/core";
import { createExperienceLog } from "@mem/router";
import { type Figure, formatMs, seededRandom, timeInTurns } from "../measure.js";
import { bash, writeTriggerStore } from "../trigger-store.js";

const HOOK = fileURLToPath(new URL("../../../cli/bin/mem-hook.cjs", import.meta.url));
/** By the number of memories. A prompt is also searched for among them. */
const BOUNDS = new Map([
  [100, { call: 1.3, prompt: 1.35 }],
  [1000, { call: 1.6, prompt: 1.9 }],
  [10_000, { call: 4, prompt: 6 }],
]);
const PROOF = "Use a lease instead.";
const RULE = `---\nevents: UserPromptSubmit,PreToolUse\ntrigger_prompt: \\bforce.push\\b\ntrigger_pretool: Bash:git\\s+push.*--force\ninject: full\n---\n${PROOF}\n`;
const EVENTS = {
  "silent tool call": { payload: bash("ls -la src"), fires: false },
  "firing tool call": { payload: bash("git push --force origin main"), fires: true },
  "firing prompt": { payload: { hook_event_name: "UserPromptSubmit", prompt: "force push the branch" }, fires: true },
};
const LOG = ".claude/memento/experience.jsonl";

/** One whole `mem-hook` process with a warm cache, against a Node process that does nothing. */
export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const count of BOUNDS.keys()) figures.push(...(await measureProject(count, false)));
  return [...figures, ...(await measureProject(100, true))];
}

async function measureProject(count: number, isFull: boolean): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), "mem-bench-"));
  try {
    const cwd = join(folder, "project");
    mkdirSync(join(cwd, ".git"), { recursive: true });
    writeFileSync(join(writeTriggerStore(cwd, count - 1), "use-a-lease.md"), RULE);
    if (isFull) await addSkillsAndRuns(cwd);

    const runNode = (args: string[], input = ""): string =>
      spawnSync(process.execPath, args, { cwd, input, encoding: "utf8", env: { HOME: join(folder, "home") } }).stdout;
    let sessions = 0;
    const hooks = Object.entries(EVENTS).map(([name, { payload, fires }]) => {
      const task = (): void => {
        const reply = runNode(
          [HOOK, "--host", "claude"],
          JSON.stringify({ hook_event_name: "PreToolUse", ...payload, cwd, session_id: `s${sessions++}` }),
        );
        if (reply.includes(PROOF) !== fires) throw new Error(`Wrong answer for the ${name}: ${reply}`);
      };
      return [name, task] as const;
    });
    const tasks = { bare: () => runNode(["-e", ""]), ...Object.fromEntries(hooks) };
    const { bare = 0, ...times } = await timeInTurns<string>(tasks, count > 1000 ? 9 : 31);
    const project = `${count.toLocaleString("en")} memories${isFull ? ", full config, 100 skills, 10,000 runs" : ""}`;
    return Object.entries(times).map(([name, time]) => ({
      name: `mem-hook, ${name}, ${project}`,
      ratio: time / bare,
      baseline: `bare Node (${formatMs(bare)})`,
      // A prompt is routed among the skills, which reads the log.
      atMost: name.endsWith("call") ? BOUNDS.get(count)?.call : isFull ? undefined : BOUNDS.get(count)?.prompt,
    }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function addSkillsAndRuns(root: string): Promise<void> {
  const write = (path: string, content: string | Uint8Array): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  };
  const random = seededRandom(8);
  const words = (count: number): string =>
    Array.from({ length: count }, () => `term${random(2000).toString(36)}`).join(" ");
  write(".crux/crux-memories.json", JSON.stringify(createConfig(), null, 2));
  for (let i = 0; i < 100; i++) {
    write(
      `.claude/skills/skill-${i}/SKILL.md`,
      `---\nname: skill-${i}\ndescription: ${words(25)}\n---\n${words(300)}\n`,
    );
  }
  const lines: string[] = [];
  const log = createExperienceLog({
    storage: { ...createInMemoryStorage(), append: async (_, line) => void lines.push(line) },
  });
  for (let i = 0; i < 10_000; i++) {
    await log.log({ skill: `skill-${random(100)}`, task: words(10), outcome: random(5) > 0 ? "success" : "failure" });
  }
  write(LOG, `${lines.join("\n")}\n`);
}
