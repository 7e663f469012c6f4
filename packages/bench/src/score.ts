// npm run quality -- TASK DATA_FOLDER: scores the built packages on a labelled data set. docs/reference/benchmarks.md has the layouts.
import { existsSync, readdirSync } from "node:fs";
import { resolve } from "node:path";

const SUFFIX = ".quality.ts";
const tasks = readdirSync(new URL("quality", import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const [task = "", typedFolder = ""] = process.argv.slice(2);
const folder = resolve(process.env.INIT_CWD ?? ".", typedFolder);

if (!tasks.includes(task) || typedFolder === "" || !existsSync(folder)) {
  console.error(`Usage: npm run quality -- ${tasks.join("|")} DATA_FOLDER`);
  process.exitCode = 2;
} else {
  const { score } = (await import(`./quality/${task}${SUFFIX}`)) as {
    score(folder: string): Promise<Record<string, number>>;
  };
  for (const [name, value] of Object.entries(await score(folder)))
    console.log(`${name.padEnd(28)} ${Number(value.toFixed(3))}`);
}
