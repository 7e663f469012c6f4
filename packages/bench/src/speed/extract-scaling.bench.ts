// Ten times the text may cost at most twelve times the time and the memory.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { extract, type WorkFile } from "@mem/extract";
import { type Figure, formatMs, seededRandom, timeInTurns } from "../measure.js";

const SECTIONS = 150;
const BOUND = 12;
const ROUNDS = 5;

/** Subtask logs with headings, lists, a table and code. Their vocabulary grows with their number, as real ones' does. */
function sections(count: number): string[] {
  const random = seededRandom(7);
  const name = (): string =>
    `${["cart", "order", "price", "stock", "user"][random(5)]}${random(count * 4).toString(36)}`;
  return Array.from({ length: count }, (_, index) =>
    [
      `## Subtask ${index}: ${name()} ${name()}`,
      `- [x] Add \`${name()}()\` to the ${name()} service\n- [x] Update the ${name()} tests`,
      "### Work log",
      `Added the ${name()} handler and wired it into \`${name()}.ts\`. All ${random(500)} tests pass.`,
      "### Blockers",
      `- **Issue**: \`${name()}\` failed on ${name()} input, because the ${name()} cache was stale.\n- **Fix**: Cleared the ${name()} cache before each ${name()} import.`,
      `| Metric | Before | After |\n|---|---|---|\n| ${name()} time | ${100 + random(900)} ms | ${1 + random(90)} ms |`,
      `\`\`\`ts\nexport const ${name()} = ${name()}(${random(99)});\n\`\`\`\n`,
    ].join("\n\n"),
  );
}

const SHAPES: Record<string, (count: number) => WorkFile[]> = {
  "more files": (count) => sections(count).map((text, index) => ({ path: `subtask-${index}.md`, text })),
  "one longer file": (count) => [{ path: "log.md", text: sections(count).join("\n") }],
};

// Runs in a new process for each size, because a process's peak only ever rises.
const PEAK_GROWTH = `
  import { readFileSync } from "node:fs";
  import { extract } from "@mem/extract";
  await extract({ files: [{ path: "warm-up.md", text: "Nothing to see." }] });
  const before = process.resourceUsage().maxRSS;
  await extract({ files: JSON.parse(readFileSync(0, "utf8")) });
  console.log(process.resourceUsage().maxRSS - before);`;

function peakMegabytes(files: WorkFile[]): number {
  const cwd = fileURLToPath(new URL(".", import.meta.url));
  const options = { cwd, input: JSON.stringify(files), encoding: "utf8" } as const;
  return Number(execFileSync(process.execPath, ["--input-type=module", "--eval", PEAK_GROWTH], options)) / 1024;
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [shape, make] of Object.entries(SHAPES)) {
    const [small, large] = [make(SECTIONS), make(SECTIONS * 10)];
    const size = `${Math.round(small.reduce((sum, { text }) => sum + text.length, 0) / 1024)} KB`;
    const times = await timeInTurns(
      { small: () => extract({ files: small }), large: () => extract({ files: large }) },
      ROUNDS,
    );
    const memory = peakMegabytes(small);
    figures.push(
      {
        name: `time, ten times the text as ${shape}`,
        ratio: times.large / times.small,
        baseline: `${size} (${formatMs(times.small)})`,
        atMost: BOUND,
      },
      {
        name: `memory, ten times the text as ${shape}`,
        ratio: peakMegabytes(large) / memory,
        baseline: `${size} (peak grows by ${memory.toFixed(1)} MB)`,
        atMost: BOUND,
      },
    );
  }
  return figures;
}
