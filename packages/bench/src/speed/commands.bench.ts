// Each command in a busy project, and in one that holds ten times as much of everything.
// SCALE=5 makes both five times larger, and ONLY=sleep picks commands by a pattern.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeBusyProject } from "../busy-project.js";
import { type Figure, formatMs } from "../measure.js";

interface Usage {
  ms: number;
  mebibytes: number;
}

const MEM = fileURLToPath(new URL("../../../cli/bin/mem.js", import.meta.url));
const PRELOAD = fileURLToPath(new URL("../report-usage.cjs", import.meta.url));
const SCALE = Number(process.env.SCALE ?? 1);
const ONLY = new RegExp(process.env.ONLY ?? "");
const COMPLETION = { completion_status: "success", tool_calls: 6, session_id: "s", transcript_summary: "Export sales" };

/** Each command's name and arguments. They run once, in this order, so that those that write have work to do. */
const COMMANDS: Readonly<Record<string, string>> = {
  list: "",
  show: "m7",
  recall: "bababa kikiki tutotu",
  remember: "--type learning --title Round",
  forget: "m3",
  "refs record": "m6 --work w",
  "refs list": "",
  sleep: "--yolo",
  extract: "specs/item --proceed --yolo",
  "triggers list": "",
  "triggers test": "force-push",
  "triggers lint": "",
  "triggers replay": "events.jsonl",
  crystallize: "--yolo",
  log: "s1 ship it --outcome success",
  route: "bababa kikiki tutotu",
  health: "",
  profile: "s1",
  reflect: "s1",
  harness: "s1",
  "skills list": "",
  "skills trigger": "",
  "skills process": "",
  install: "--host claude",
  doctor: "",
  report: "",
  "global sync": "",
  "global search": "bababa kikiki",
};

function openProject(folder: string, scale: number): (args: string[]) => Usage {
  const [root, home] = [join(folder, `project-${scale}`), join(folder, `home-${scale}`)];
  const options = { cwd: root, env: { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" } };
  mkdirSync(home);
  writeBusyProject(root, home, scale);
  for (const line of [
    "init -q",
    "add .",
    "-c user.name=Bench -c user.email=b@example.com -c gc.auto=0 commit -qm Start",
  ]) {
    execFileSync("git", line.split(" "), options);
  }
  return (args) => {
    const { stdout, stderr } = spawnSync(process.execPath, ["--require", PRELOAD, MEM, ...args, "--json"], {
      ...options,
      input: JSON.stringify(COMPLETION),
      env: { ...options.env, USAGE_FILE: join(folder, "usage.json") },
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
    const { error } = JSON.parse(stdout || '{ "error": "no output" }');
    if (error) throw new Error(`mem ${args.join(" ")} failed: ${error}\n${stderr}`);
    return JSON.parse(readFileSync(join(folder, "usage.json"), "utf8"));
  };
}

export async function measure(): Promise<Figure[]> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mem-bench-")));
  try {
    const [runUsual, runLarge] = [openProject(folder, SCALE), openProject(folder, SCALE * 10)];
    const chosen = Object.entries(COMMANDS).filter(([name]) => ONLY.test(name));
    return chosen.flatMap(([name, rest]) => {
      const args = `${name} ${rest}`.trim().split(" ");
      const [usual, large] = [runUsual(args), runLarge(args)];
      const figure = (what: string, key: keyof Usage, format: (value: number) => string): Figure => ({
        name: `mem ${name}, ten times the size: ${what}`,
        ratio: large[key] / usual[key],
        baseline: `usual size (${format(usual[key])}; now ${format(large[key])})`,
        atMost: 10,
      });
      return [figure("CPU", "ms", formatMs), figure("memory", "mebibytes", (size) => `${Math.round(size)} MiB`)];
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
