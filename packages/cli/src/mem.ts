import { readFileSync } from "node:fs";
import { MemError, messageOf } from "@mem/core/internal";
import { Command, CommanderError } from "commander";
import { EXIT } from "./command.js";
import { addCommands } from "./commands/index.js";
import { printAside, printJson } from "./terminal/output.js";
import { red } from "./terminal/style.js";

const USAGE_CODES: ReadonlySet<string> = new Set([
  "config_missing",
  "invalid_argument",
  "invalid_config",
  "invalid_input",
  "invalid_memory",
  "invalid_path",
  "memories_disabled",
  "work_item_not_found",
  "work_item_outside",
]);

const args = process.argv.slice(2);
const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")) as {
  version: string;
};

function fail(code: string, message: string): void {
  if (args.includes("--json")) printJson({ error: message, code });
  printAside(`${red("error")} ${message}`);
  process.exitCode = USAGE_CODES.has(code) ? EXIT.usage : EXIT.failed;
}

// `mem list | head` closes the pipe early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const program = new Command("mem")
  .description("Memory for coding agents that acts at the right moment.")
  .version(version)
  .option("--json", "print the result as JSON, and never prompt")
  .option("--postgres <url>", "keep mem's files in this PostgreSQL store (default: MEM_POSTGRES_URL)")
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: () => {} })
  .exitOverride();

try {
  await addCommands(
    program,
    args.find((arg, i) => !arg.startsWith("-") && args[i - 1] !== "--postgres"),
  );
  await program.parseAsync(args, { from: "user" });
} catch (error) {
  if (!(error instanceof CommanderError)) fail(MemError.is(error) ? error.code : "unexpected", messageOf(error));
  else if (error.code === "commander.help") process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
  else if (error.exitCode !== 0)
    fail("invalid_argument", `${error.message.replace(/^error: /, "")}\nAdd --help to see the usage.`);
}
