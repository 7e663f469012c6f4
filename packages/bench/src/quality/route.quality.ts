// The folder holds skills.jsonl ({ name, description }) and tasks.jsonl ({ task, skills: the right ones }).
import { createInMemoryStorage } from "@mem/core";
import { type Band, createRouter, type Skill } from "@mem/router";
import { readRows } from "../data-files.js";
import { seededRandom } from "../measure.js";

interface Task {
  task: string;
  skills: string[];
}

interface Attempt {
  right: boolean;
  band: Band;
}

const SEEDS = [1, 2, 3];

/** Top-1 accuracy without learning (cold), and when only the chosen skill's outcome is logged. */
export async function score(folder: string): Promise<Record<string, number>> {
  const [skills, tasks] = [readRows<Skill>(folder, "skills.jsonl"), readRows<Task>(folder, "tasks.jsonl")];
  const figures: Record<string, number> = {};
  for (const strategy of ["learning", "memento"] as const) {
    const cold = await replay(skills, tasks, strategy, false);
    const runs: Attempt[][] = [];
    for (const seed of SEEDS) runs.push(await replay(skills, shuffled(tasks, seed), strategy, true));
    const online = runs.flat();
    figures[`${strategy}.cold`] = accuracy(cold);
    figures[`${strategy}.online`] = accuracy(online);
    figures[`${strategy}.lastThird`] = accuracy(runs.flatMap((run) => run.slice(Math.floor((run.length * 2) / 3))));
    const bands: [string, Attempt[], Band][] = [
      ["coldStrong", cold, "strong"],
      ...(["strong", "good", "weak", "none"] as const).map((band): [string, Attempt[], Band] => [band, online, band]),
    ];
    for (const [name, attempts, band] of bands) {
      const inBand = attempts.filter((attempt) => attempt.band === band);
      figures[`${strategy}.${name}Accuracy`] = accuracy(inBand);
      figures[`${strategy}.${name}Coverage`] = inBand.length / attempts.length;
    }
  }
  return figures;
}

async function replay(
  skills: Skill[],
  tasks: Task[],
  strategy: "learning" | "memento",
  learn: boolean,
): Promise<Attempt[]> {
  const router = await createRouter({ storage: createInMemoryStorage(), skills, strategy, now: () => new Date(0) });
  const attempts: Attempt[] = [];
  for (const { task, skills: wanted } of tasks) {
    const { ranking, band } = await router.route(task);
    const skill = ranking[0]?.skill ?? "";
    const right = wanted.includes(skill);
    attempts.push({ right, band });
    if (learn) await router.log({ skill, task, outcome: right ? "success" : "failure" });
  }
  return attempts;
}

function accuracy(attempts: readonly Attempt[]): number {
  return attempts.filter(({ right }) => right).length / attempts.length;
}

function shuffled<T>(items: readonly T[], seed: number): T[] {
  const random = seededRandom(seed);
  const keyed = items.map((item) => ({ item, key: random(2 ** 30) }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}
