import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createConfig, createInMemoryStorage } from "@mem/core";
import { createSkillLifecycle } from "@mem/skill-lifecycle";
import { seededRandom } from "../measure.js";

const ORDERS = 10;

/**
 * Reports every task of `tasks.txt` in shuffled orders and sees which ones land on one skill.
 * The file has one wording a line, and a blank line between kinds of task.
 */
export async function score(folder: string): Promise<Record<string, number>> {
  const confirmed = Object.entries(await scoreWith(folder, true)).map(([name, value]) => [`confirmed_${name}`, value]);
  const { questions_per_task, ...alone } = await scoreWith(folder, false);
  return { ...alone, ...Object.fromEntries(confirmed) };
}

/** With `confirms`, the labels stand in for an agent that always answers rightly, so those figures are an upper bound. */
async function scoreWith(folder: string, confirms: boolean): Promise<Record<string, number>> {
  const blocks = readFileSync(join(folder, "tasks.txt"), "utf8")
    .trim()
    .split(/\r?\n\s*\n/);
  const tasks = blocks.flatMap((block, kind) => block.split(/\r?\n/).map((summary) => ({ summary, kind })));
  const pairs = { joined: 0, alike: 0, right: 0 };
  const kinds = { repeated: 0, whole: 0, single: 0, apart: 0 };
  let questions = 0;
  for (let seed = 1; seed <= ORDERS; seed++) {
    const placed = await place(tasks, seed, confirms);
    questions += placed.filter(({ asked }) => asked).length;
    for (const [i, a] of placed.entries()) {
      for (const b of placed.slice(0, i)) {
        pairs.joined += Number(a.skill === b.skill);
        pairs.alike += Number(a.kind === b.kind);
        pairs.right += Number(a.skill === b.skill && a.kind === b.kind);
      }
    }
    for (const kind of blocks.keys()) {
      const own = placed.filter((task) => task.kind === kind);
      const exact = Number(placed.every((task) => (task.kind === kind) === (task.skill === own[0]?.skill)));
      kinds[own.length > 1 ? "repeated" : "single"]++;
      kinds[own.length > 1 ? "whole" : "apart"] += exact;
    }
  }
  return {
    pair_precision: pairs.right / (pairs.joined || 1),
    pair_recall: pairs.right / (pairs.alike || 1),
    kinds_in_exactly_one_skill: kinds.whole / (kinds.repeated || 1),
    near_misses_kept_apart: kinds.apart / (kinds.single || 1),
    questions_per_task: questions / (ORDERS * tasks.length),
  };
}

async function place<Task extends { summary: string; kind: number }>(
  tasks: Task[],
  seed: number,
  confirms: boolean,
): Promise<(Task & { skill?: string; asked: boolean })[]> {
  const random = seededRandom(seed);
  const config = createConfig({ skills: { maxQueueSize: tasks.length } });
  const skills = createSkillLifecycle({ storage: createInMemoryStorage(), config });
  const shuffled = tasks.map((task) => ({ task, key: random(2 ** 30) })).sort((a, b) => a.key - b.key);
  const placed: (Task & { skill?: string; asked: boolean })[] = [];
  for (const [i, { task }] of shuffled.entries()) {
    const { skill, lookAlikes = [] } = await skills.report({
      status: "success",
      toolCalls: 8,
      summary: task.summary,
      runId: `${i}`,
    });
    const same = lookAlikes.find(({ name }) => placed.find((earlier) => earlier.skill === name)?.kind === task.kind);
    const into = confirms ? same?.name : undefined;
    if (skill && into) await skills.apply(await skills.plan({ action: "merge", name: skill.name, into }));
    placed.push({ ...task, skill: into ?? skill?.name, asked: lookAlikes.length > 0 });
  }
  return placed;
}
