// `mem learn` on 200 MB of invented transcripts, beside a process that only parses their JSON.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Figure, formatMs, timeInTurns } from "../measure.js";
import { writeTranscripts } from "../transcripts.js";

const MEM = fileURLToPath(new URL("../../../cli/bin/mem.js", import.meta.url));
const PRELOAD = fileURLToPath(new URL("../report-usage.cjs", import.meta.url));
const MEGABYTES = 200;
const MOST_MEGABYTES = 300;
const ROUNDS = 3;
const PARSE = `
  const { readdirSync, readFileSync } = require("node:fs");
  for (const name of readdirSync("chats"))
    for (const line of readFileSync("chats/" + name, "utf8").split("\\n")) if (line) JSON.parse(line);`;

export async function measure(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), "mem-bench-"));
  try {
    const [cwd, home, usage] = [join(folder, "shop"), join(folder, "home"), join(folder, "usage.json")];
    const files = writeTranscripts(join(cwd, "chats"), MEGABYTES);
    const options = { cwd, env: { PATH: process.env.PATH, HOME: home, USAGE_FILE: usage }, maxBuffer: 2 ** 26 };
    let peak = 0;
    const learn = (expected: number): void => {
      const output = execFileSync(process.execPath, ["--require", PRELOAD, MEM, "learn", "chats", "--json"], options);
      const { conversations, lessons } = JSON.parse(String(output));
      if (conversations.read !== expected || lessons.length === 0) throw new Error(`mem learn gave ${output}`);
      peak = Math.max(peak, JSON.parse(readFileSync(usage, "utf8")).mebibytes);
    };
    const tasks = {
      parse: () => execFileSync(process.execPath, ["--eval", PARSE], options),
      first() {
        rmSync(home, { recursive: true, force: true });
        mkdirSync(home);
        learn(files.length);
      },
      again: () => learn(0),
    };
    const { parse, first, again } = await timeInTurns(tasks, ROUNDS);
    const baseline = `parsing ${MEGABYTES} MB of JSON (${formatMs(parse)})`;
    return [
      { name: "mem learn", ratio: first / parse, baseline, atMost: 4 },
      { name: "mem learn again, with nothing new", ratio: again / parse, baseline, atMost: 1 },
      {
        name: `peak memory (${Math.round(peak)} MB)`,
        ratio: peak / MOST_MEGABYTES,
        baseline: `${MOST_MEGABYTES} MB`,
        atMost: 1,
      },
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
