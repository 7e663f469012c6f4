// npm run bench [-- NAME...]: runs the benchmarks in ./speed, each in a process of its own.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Figure } from "./measure.js";

const SUFFIX = ".bench.ts";
const known = readdirSync(new URL("speed", import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const asked = process.argv.slice(2);
const [only] = asked;

function keepsBound({ ratio, atMost = Number.POSITIVE_INFINITY, atLeast = 0 }: Figure): boolean {
  return ratio <= atMost && ratio >= atLeast;
}

function format(figure: Figure): string {
  const { name, ratio, baseline, atMost, atLeast } = figure;
  const bound = atMost !== undefined ? `<= ${atMost}` : atLeast !== undefined ? `>= ${atLeast}` : "";
  const verdict = keepsBound(figure) ? "    " : "MISS";
  return `  ${name.padEnd(52)} ${`${ratio.toFixed(2)}x`.padStart(9)}  ${bound.padEnd(7)} ${verdict} ${baseline}`;
}

if (asked.some((name) => !known.includes(name))) {
  console.error(`Choose from: ${known.join(", ")}`);
  process.exitCode = 2;
} else if (only !== undefined && asked.length === 1) {
  const { measure } = (await import(`./speed/${only}${SUFFIX}`)) as { measure(): Promise<Figure[]> };
  const figures = await measure();
  console.log([only, ...figures.map(format)].join("\n"));
  process.exitCode = figures.every(keepsBound) ? 0 : 1;
} else {
  for (const name of asked.length > 0 ? asked : known) {
    const { status } = spawnSync(process.execPath, [...process.execArgv, fileURLToPath(import.meta.url), name], {
      stdio: "inherit",
    });
    if (status !== 0) process.exitCode = 1;
  }
}
