import { createInMemoryStorage, type Storage } from "@mem/core";
import { createExperienceLog, createRouter, type Router } from "@mem/router";
import { type Figure, formatMs, seededRandom, timeInTurns } from "../measure.js";

const SKILLS = 200;
const ROUTES = 100;
const SLOW_ROUTES = 20;
const START = Date.parse("2026-01-01");
const SPAN_MS = 180 * 86_400_000;

const random = seededRandom(6);
const word = (number: number): string =>
  [...(number * 7919 + 20_000).toString(16)]
    .map((digit) => "bcdfghklmnprtvxz"[Number.parseInt(digit, 16)])
    .reverse()
    .join("");

/** Half of a text's words belong to its skill. The rest come from a vocabulary in which a few words are very common. */
function textAbout(skill: number, length: number): string {
  const own = (): number => 20_000 + skill * 40 + random(40);
  const common = (): number => Math.floor(20_000 ** (random(1000) / 1000));
  return Array.from({ length }, (_, i) => word(i % 2 === 0 ? own() : common())).join(" ");
}

const skills = Array.from({ length: SKILLS }, (_, i) => ({ name: `skill-${i}`, description: textAbout(i, 24) }));
const tasks = Array.from({ length: ROUTES }, () => textAbout(random(SKILLS), 14));

async function logOf(runs: number): Promise<Storage> {
  const storage = createInMemoryStorage();
  for (let i = 0; i < runs; i++) {
    const log = createExperienceLog({ storage, now: () => new Date(START + (SPAN_MS * i) / runs) });
    const skill = random(SKILLS);
    await log.log({
      skill: `skill-${skill}`,
      task: textAbout(skill, 14),
      outcome: random(4) === 0 ? "failure" : "success",
    });
  }
  return storage;
}

/** Includes the first route, which builds what the later ones use. */
async function open(storage: Storage, strategy: "learning" | "memento" = "learning"): Promise<Router> {
  const router = await createRouter({ storage, skills, strategy, now: () => new Date(START + SPAN_MS) });
  await router.route(tasks[0] ?? "");
  return router;
}

function routing(router: Router, count = ROUTES): () => Promise<void> {
  return async () => {
    for (const task of tasks.slice(0, count)) await router.route(task);
  };
}

export async function measure(): Promise<Figure[]> {
  const [small, medium, large] = [await logOf(1000), await logOf(10_000), await logOf(100_000)];
  const opening = await timeInTurns({ medium: () => open(medium), large: () => open(large) }, 2);
  const warm = await timeInTurns({ small: routing(await open(small)), large: routing(await open(large)) });
  const memento = await timeInTurns(
    {
      small: routing(await open(small, "memento"), SLOW_ROUTES),
      large: routing(await open(large, "memento"), SLOW_ROUTES),
    },
    2,
  );
  return [
    {
      name: "warm route, 200 skills, 100,000 runs",
      ratio: warm.large / warm.small,
      baseline: `1,000 runs (${formatMs(warm.small / ROUTES)})`,
      atMost: 3,
    },
    {
      name: "open and first route, 100,000 runs",
      ratio: opening.large / opening.medium,
      baseline: `10,000 runs (${formatMs(opening.medium)})`,
      atMost: 10,
    },
    {
      name: "warm route by the memento formula, 100,000 runs",
      ratio: memento.large / memento.small,
      baseline: `1,000 runs (${formatMs(memento.small / SLOW_ROUTES)})`,
    },
  ];
}
