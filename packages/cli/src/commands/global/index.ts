import { join, resolve } from "node:path";
import { MemError } from "@mem/core";
import { createGlobalStore, type GlobalStore, type SearchOptions } from "@mem/global";
import { type Command, Option } from "commander";
import { action, wholeNumber } from "../../command.js";
import type { Context } from "../../context.js";
import { toSnakeCase } from "../../snake-case.js";
import { printAside } from "../../terminal/output.js";
import { claudeHome } from "./find-projects.js";
import { formatHealth, formatResults } from "./format.js";
import { replyWithRows, type SqlFlags } from "./sql.js";
import { syncAll } from "./sync.js";

interface Flags {
  database?: string;
}

const ELSEWHERE = "For another path, add --database FILE or set MEM_GLOBAL_DATABASE.";

export function register(program: Command): void {
  const group = program
    .command("global")
    .description("search and query the notes, memories and skill runs of all your projects")
    .option(
      "--database <file>",
      "the DuckDB file (default: $MEM_GLOBAL_DATABASE, else ~/.claude/memento/experience.duckdb)",
    );

  group
    .command("sync")
    .description("take in what changed in every project's files")
    .action(
      action<Flags>((context, flags) => withStore(context, flags, (store, path) => syncAll(context, store, path))),
    );

  for (const [name, description] of [
    ["search", "rank the notes and memories of all projects"],
    ["recall", "the lessons on a topic, with feedback and project notes first"],
  ] as const) {
    group
      .command(`${name} <words...>`)
      .description(description)
      .option("--limit <count>", "the most results to show", wholeNumber(1), 10)
      .option("--project <name>", "only this project")
      .option("--type <type>", "only this type, such as feedback or redflag")
      .action(
        action<Flags & SearchOptions, [string[]]>(async (context, flags, words) => {
          const results = await withStore(context, flags, (store) => store[name](words.join(" "), flags));
          return { json: toSnakeCase({ results }), text: formatResults(results) };
        }),
      );
  }

  group
    .command("health")
    .description("what each project knows, and how each skill does across projects")
    .action(
      action<Flags>(async (context, flags) => {
        const health = await withStore(context, flags, (store) => store.health());
        return { json: toSnakeCase(health), text: formatHealth(health) };
      }),
    );

  group
    .command("sql <query>")
    .description("query learnings, experience, skill_health and project_knowledge, read-only")
    .addOption(
      new Option("--format <format>", "how to print the rows").choices(["table", "json", "csv"]).default("table"),
    )
    .option("--limit <count>", "the most rows to print", wholeNumber(1), 10_000)
    .option("--timeout <seconds>", "when to stop the query", wholeNumber(1), 30)
    .action(
      action<Flags & SqlFlags, [string]>(async (context, flags, query) => {
        const options = { limit: flags.limit, timeoutMs: flags.timeout * 1000 };
        return replyWithRows(await withStore(context, flags, (store) => store.sql(query, options)), flags);
      }),
    );
}

export async function withStore<Result>(
  context: Context,
  { database }: Flags,
  task: (store: GlobalStore, path: string) => Promise<Result>,
): Promise<Result> {
  const chosen = database || context.env.MEM_GLOBAL_DATABASE;
  const path = chosen
    ? resolve(
        context.cwd,
        chosen.replace(/^~(?=[\\/])/, () => context.userFolders().home),
      )
    : join(claudeHome(context), "memento", "experience.duckdb");
  const onWait = (): void => printAside(`Waiting for another process to finish with ${path}…`);
  try {
    return await task(createGlobalStore({ path, onWait }), path);
  } catch (cause) {
    if (!MemError.is(cause) || !["foreign_database", "database_too_new"].includes(cause.code)) throw cause;
    throw new MemError(cause.code, `${cause.message} ${ELSEWHERE}`, { cause, file: path });
  }
}
