import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { type Figure, formatMs, timeInTurns } from "../measure.js";

const HOT_PATH = ["@mem/triggers", "@mem/fs-store", "@mem/core/text"];
const OTHERS = [
  "@mem/core",
  "@mem/extract",
  "@mem/triggers/crystallize",
  "@mem/triggers/checks",
  "@mem/learn",
  "@mem/refs",
  "@mem/router",
  "@mem/skill-lifecycle",
  "@mem/hooks",
  "@mem/sdk",

  "@mem/global",
  "@mem/pg-store",
];

function runNode(...args: string[]): void {
  execFileSync(process.execPath, args, { cwd: fileURLToPath(new URL("../..", import.meta.url)), env: {} });
}

export async function measure(): Promise<Figure[]> {
  const names = [...HOT_PATH, ...OTHERS];
  const imports = names.map((name) => [name, () => runNode("--input-type=module", "-e", `import "${name}"`)]);
  const { bare = 0, ...times } = await timeInTurns<string>(
    { bare: () => runNode("-e", ""), ...Object.fromEntries(imports) },
    21,
  );
  return names.map((name) => ({
    name: `import ${name}`,
    ratio: (times[name] ?? Number.NaN) / bare,
    baseline: `bare Node (${formatMs(bare)})`,
    atMost: HOT_PATH.includes(name) ? 1.5 : 4,
  }));
}
