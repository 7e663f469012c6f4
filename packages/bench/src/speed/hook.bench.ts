import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Figure, formatMs, timeInTurns } from "../measure.js";
import { bash, writeTriggerStore } from "../trigger-store.js";

const HOOK = fileURLToPath(new URL("../../../cli/bin/mem-hook.cjs", import.meta.url));
/** By the number of memories. */
const BOUNDS = new Map([
  [100, 1.35],
  [1000, 1.9],
  [10_000, 6],
]);
const PROOF = "Use a lease instead.";
const RULE = `---\nevents: UserPromptSubmit,PreToolUse\ntrigger_prompt: \\bforce.push\\b\ntrigger_pretool: Bash:git\\s+push.*--force\ninject: full\n---\n${PROOF}\n`;
const EVENTS = {
  "silent tool call": { payload: bash("ls -la src"), fires: false },
  "firing tool call": { payload: bash("git push --force origin main"), fires: true },
  "firing prompt": { payload: { hook_event_name: "UserPromptSubmit", prompt: "force push the branch" }, fires: true },
};

/** One whole `mem-hook` process with a warm cache, against a Node process that does nothing. */
export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const count of BOUNDS.keys()) figures.push(...(await measureProject(count)));
  return figures;
}

async function measureProject(count: number): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), "mem-bench-"));
  try {
    const cwd = join(folder, "project");
    mkdirSync(join(cwd, ".git"), { recursive: true });
    writeFileSync(join(writeTriggerStore(cwd, count - 1), "use-a-lease.md"), RULE);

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
    const project = `${count.toLocaleString("en")} memories`;
    return Object.entries(times).map(([name, time]) => ({
      name: `mem-hook, ${name}, ${project}`,
      ratio: time / bare,
      baseline: `bare Node (${formatMs(bare)})`,
      atMost: BOUNDS.get(count),
    }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
