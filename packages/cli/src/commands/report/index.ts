import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { MemError } from "@mem/core";
import { plural, slugify } from "@mem/core/internal";
import { createFsStorage } from "@mem/fs-store";
import type { Command } from "commander";
import { action, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { toSnakeCase } from "../../snake-case.js";
import { cyan } from "../../terminal/style.js";
import { GENERATOR, renderPage } from "./page.js";

export function register(program: Command): void {
  program
    .command("report")
    .description("write one HTML page on the project's memories, triggers and skills")
    .option("--out <file>", "where to write it (default: your cache folder, outside the project)")
    .action(action(report));
}

async function report(context: Context, { out }: { out?: string }): Promise<Reply> {
  const path = out === undefined ? cachedPath(context) : resolve(context.cwd, out);
  checkReplaceable(path);
  const data = await context.mem.report();
  const page = Buffer.from(renderPage(data));
  await createFsStorage({ root: dirname(path) }).update(basename(path), () => page);

  const { memories, triggers, skills, diagnostics } = data;
  const counts = [
    plural(memories?.active ?? 0, "memory", "memories"),
    plural(triggers.loaded, "trigger"),
    plural(skills.overall.totalUses, "skill run"),
  ];
  return {
    json: toSnakeCase({ path, ...data }),
    text: `Wrote a report on ${counts[0]}, ${counts[1]} and ${counts[2]}.\n${cyan(pathToFileURL(path).href)}`,
    diagnostics,
  };
}

function cachedPath({ project: { root }, userFolders }: Context): string {
  const hash = createHash("sha256").update(root).digest("hex").slice(0, 8);
  return join(userFolders().cache, "reports", `${slugify(basename(root)) || "project"}-${hash}.html`);
}

/** Refuses to overwrite a file that is not one of our reports, as after `--out index.html`. */
function checkReplaceable(path: string): void {
  if (!existsSync(path)) return;
  const stats = statSync(path);
  if (!stats.isFile()) {
    throw new MemError("invalid_path", `${path} is not a file. Give --out a file name, such as report.html.`);
  }
  if (stats.size === 0 || (stats.size < 2 ** 24 && readFileSync(path, "utf8").includes(GENERATOR))) return;
  throw new MemError(
    "destination_exists",
    `${path} exists and is not a mem report. Choose another name, or delete it.`,
  );
}
