// npm run fit:extract -- FOLDER... [--write | --check] [--only REPO,REPO] [--without REPO,REPO] [--candidates FILE]
// Scores each repository with weights that were fitted on all the others. --write saves the weights fitted on all.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { loadFinder } from "@mem/extract/internal";
import { examplesOf, fitWeights } from "./fit-weights.js";
import { readLabelledItems, scoreItems, TOP } from "./labelled-items.js";

const WEIGHTS_FILE = new URL("../../../extract/src/insights/weigh/weights.ts", import.meta.url);
const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
const { values: flags, positionals } = parseArgs({
  options: { write: flag, check: flag, only: text, without: text, candidates: text },
  allowPositionals: true,
});
const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);
if (positionals.length === 0) {
  console.error("Name the folders of labelled work items. docs/reference/benchmarks.md has their layout.");
  process.exit(2);
}

const items = positionals
  .flatMap((folder) => readLabelledItems(fromCaller(folder)))
  .filter((item) => !flags.without?.split(",").includes(item.repository));
const examples = await Promise.all(items.map(examplesOf));

const { findInsights } = await loadFinder();
const results = [];
for (const repository of flags.only?.split(",") ?? new Set(items.map((item) => item.repository))) {
  const weights = fitWeights(examples.filter((_, i) => items[i]?.repository !== repository).flat());
  for (const item of items.filter((each) => each.repository === repository))
    results.push({
      item,
      candidates: (await findInsights({ files: item.files }, { weights })).slice(0, TOP),
    });
}
for (const folder of new Set(results.map(({ item }) => item.folder))) {
  const figures = Object.entries(scoreItems(results.filter(({ item }) => item.folder === folder)));
  console.log(basename(folder), figures.map(([name, value]) => `${name}=${Number(value.toFixed(3))}`).join(" "));
}
if (flags.candidates) {
  const rows = results.map(({ item: { name, folder, repository }, candidates }) => ({
    name,
    folder,
    repository,
    candidates,
  }));
  writeFileSync(fromCaller(flags.candidates), JSON.stringify(rows, null, 2));
}

const lines = Object.entries(fitWeights(examples.flat())).map(([name, weight]) => `  ${name}: ${weight},\n`);
const source = `// Written by \`npm run fit:extract\`, from ${items.length} model-labelled work items. Do not edit.
import type { Weights } from "./features.js";

export const WEIGHTS: Weights = {
${lines.join("")}};
`;
if (flags.write) writeFileSync(WEIGHTS_FILE, source);
else if (flags.check && readFileSync(WEIGHTS_FILE, "utf8") !== source) {
  console.error("The committed weights are not those that the fit gives. Run this again with --write.");
  process.exitCode = 1;
}
