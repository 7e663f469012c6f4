/** One measured ratio, and the bound that it should keep. */
export interface Figure {
  name: string;
  ratio: number;
  /** What the ratio is to, with its own measurement, such as "1,000 memories (0.4 ms)". */
  baseline: string;
  atMost?: number;
  atLeast?: number;
}

/**
 * Milliseconds for each task: the lower quartile of its rounds, after one warm-up.
 * The tasks take turns, so that a busy machine slows them all alike.
 */
export async function timeInTurns<Name extends string>(
  tasks: Record<Name, () => unknown>,
  rounds = 15,
): Promise<Record<Name, number>> {
  const runs = Object.entries<() => unknown>(tasks).map(([name, task]) => ({ name, task, times: [] as number[] }));
  for (let round = 0; round <= rounds; round++) {
    for (const { task, times } of runs) {
      const start = performance.now();
      await task();
      if (round > 0) times.push(performance.now() - start);
    }
  }
  const quartiles = runs.map(({ name, times }) => [name, times.sort((a, b) => a - b)[times.length >> 2]]);
  return Object.fromEntries(quartiles);
}

export function formatMs(ms: number): string {
  return `${Number(ms.toPrecision(3))} ms`;
}

/** A seeded source of whole numbers below `limit`. */
export function seededRandom(seed: number): (limit: number) => number {
  let state = seed;
  return (limit) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * limit);
  };
}
