// `npm run test:crashes` is the full run. CRASH_SEED picks other points.
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { MEM_BIN, scratchProject } from "../../../../scripts/test-support/scratch.js";
import { USUAL, writeBusyProject } from "../../../bench/src/busy-project.js";
import { seededRandom } from "../../../bench/src/measure.js";
import { SCENARIOS } from "./crashes/scenarios.js";
import { readTree, restoreTree } from "./crashes/trees.js";
import { type Fault, prepare } from "./crashes/trial.js";

const IS_FULL = process.env.MODE === "full";
const SEED = Number(process.env.CRASH_SEED ?? 1);
const totals = { kill: 0, ENOSPC: 0, EIO: 0 };

/** One point in each of `count` equal stretches, so that no part of a long command is passed over. */
function spread(count: number, calls: number, random: (limit: number) => number): number[] {
  return Array.from({ length: count }, (_, part) => 1 + Math.floor((part * calls + random(calls)) / count));
}

describe.skipIf(process.platform === "win32")("a crash or a failing disk", () => {
  for (const [place, scenario] of SCENARIOS.entries()) {
    if (!IS_FULL && !scenario.quick) continue;
    test(scenario.name, { timeout: 900_000 }, () => {
      const random = seededRandom(SEED * 1000 + place);
      const { calls, attempt } = prepare(scenario);
      const counts = IS_FULL
        ? { kill: Math.max(5, Math.ceil(calls.length / 5)), ENOSPC: 2, EIO: 1 }
        : { kill: 2, ENOSPC: 1, EIO: 0 };
      for (const kind of Object.keys(counts) as Fault["kind"][]) {
        for (const at of spread(counts[kind], calls.length, random)) attempt({ kind, at });
        totals[kind] += counts[kind];
      }
    });
  }

  // DuckDB writes from native code, which no preload sees. These kills go by the clock.
  test.runIf(IS_FULL)("global sync", { timeout: 900_000 }, () => {
    const project = scratchProject();
    writeBusyProject(project.root, project.home, 1);
    const query = "select (select count(*) from learnings) as lessons, (select count(*) from experience) as runs";
    const syncAndCount = () => [project.mem(["global", "sync"]).status, project.memJson(["global", "sql", query]).json];
    const start = readTree(dirname(project.root));
    const expected = syncAndCount();
    expect(JSON.stringify(expected)).toContain(String(USUAL.runs));
    const killedAfter = (timeout: number): boolean => {
      restoreTree(dirname(project.root), start);
      const options = { cwd: project.root, env: project.env, timeout, killSignal: "SIGKILL" } as const;
      return spawnSync(process.execPath, [MEM_BIN, "global", "sync"], options).signal === "SIGKILL";
    };
    const began = performance.now();
    killedAfter(100_000);
    for (const ms of spread(12, Math.round(performance.now() - began), seededRandom(SEED))) {
      if (killedAfter(ms)) totals.kill++;
      expect.soft(syncAndCount(), `killed after ${ms} ms`).toEqual(expected);
    }
  });

  afterAll(() => {
    if (IS_FULL) process.stdout.write(`Faults injected: ${JSON.stringify(totals)}\n`);
  });
});
