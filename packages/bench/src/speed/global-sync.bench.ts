import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createFsStorage } from "@mem/fs-store";
import { createGlobalStore, type ProjectFolder, type ProjectSource } from "@mem/global";
import { type Figure, formatMs, seededRandom, timeInTurns } from "../measure.js";

const [PROJECTS, NOTES, RUNS] = [50, 10_000, 100_000];
const MEMORY_BOUND_MB = 500;
const random = seededRandom(9);

function words(count: number): string {
  return Array.from({ length: count }, () => `w${Math.floor(8000 ** (random(1000) / 1000)).toString(36)}ord`).join(" ");
}

function folderAt(path: string): ProjectFolder {
  mkdirSync(path, { recursive: true });
  return { path, storage: createFsStorage({ root: path }) };
}

function runLine(i: number): string {
  return JSON.stringify({
    id: `exp_20260301_${i}`,
    ts: new Date(Date.UTC(2026, 2, 1, 0, i)).toISOString(),
    skill: `skill-${random(30)}`,
    trigger: "user_explicit",
    task_signature: { intent: "bugfix", scale: "multi_file", domain: words(1), keywords: words(4).split(" ") },
    context: { source_code: true, task_count: random(20) },
    outcome: { status: random(4) > 0 ? "success" : "failure", signals: { user_proceeded: true } },
    metrics: { duration_sec: random(600), tokens_used: random(50_000) },
  });
}

function makeProject(mainRoot: string): ProjectSource {
  const [checkout, notes] = [folderAt(mainRoot), folderAt(`${mainRoot}-notes`)];
  for (let i = 0; i < NOTES / PROJECTS; i++) {
    const fields = `name: ${words(4)}\ndescription: ${words(15)}\nmetadata:\n  type: feedback`;
    writeFileSync(join(notes.path, `${i}.md`), `---\n${fields}\n---\n${words(120)}\n`);
  }
  const lines = Array.from({ length: RUNS / PROJECTS }, (_, i) => `${runLine(i)}\n`);
  writeFileSync(join(folderAt(join(mainRoot, ".claude/memento")).path, "experience.jsonl"), lines.join(""));
  return { mainRoot, checkouts: [checkout], autoMemory: [notes] };
}

export async function measure(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), "mem-bench-"));
  try {
    const projects = Array.from({ length: PROJECTS }, (_, i) => makeProject(join(folder, `project-${i}`)));
    const store = createGlobalStore({ path: join(folder, "experience.duckdb") });
    const sync = () => store.sync({ projects, state: folderAt(join(folder, "state")).storage });
    // Loading DuckDB would flatter the ratio.
    await createGlobalStore({ path: join(folder, "warm-up.duckdb") }).sync({ projects: [] });
    const start = performance.now();
    const { learnings, runs } = await sync();
    const first = performance.now() - start;
    if (learnings !== NOTES || runs !== RUNS) throw new Error(`The sync took in ${learnings} notes and ${runs} runs.`);
    const { again } = await timeInTurns({ again: sync }, 3);
    const peakMb = process.resourceUsage().maxRSS / 1024;
    const { search } = await timeInTurns({ search: () => store.search(words(3)) }, 1);
    const baseline = `the first sync (${formatMs(first)})`;
    return [
      { name: "unchanged sync: 50 projects, 10,000 notes, 100,000 runs", ratio: again / first, baseline, atMost: 0.2 },
      {
        name: "peak memory of those syncs",
        ratio: peakMb / MEMORY_BOUND_MB,
        baseline: `${MEMORY_BOUND_MB} MB (peak ${Math.round(peakMb)} MB)`,
        atMost: 1,
      },
      { name: "search of 10,000 notes", ratio: search / first, baseline },
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
