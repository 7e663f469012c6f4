import type { Diagnostic } from "@mem/core";
import { type Command, InvalidArgumentError } from "commander";
import { type Context, createContext } from "./context.js";
import { formatDiagnostic, print, printAside, printJson } from "./terminal/output.js";

export const EXIT = { done: 0, failed: 1, usage: 2, needsDecision: 3 } as const;

/** What a command has to say, in both of its forms. */
export interface Reply {
  /** Printed under `--json`, with the specs' snake_case field names. */
  json: unknown;
  text: string;
  /** Shown as warnings beside the text. Put them in `json` too. */
  diagnostics?: readonly Diagnostic[];
  /** Default: `EXIT.done`. */
  exitCode?: (typeof EXIT)[keyof typeof EXIT];
}

/** Makes a commander action from a function of the context, the options and the arguments. */
export function action<Options, Args extends unknown[] = []>(
  handler: (context: Context, options: Options & { json?: boolean }, ...args: Args) => Promise<Reply | undefined>,
): (this: Command) => Promise<void> {
  return async function (this: Command) {
    const options = this.optsWithGlobals() as Options & { json?: boolean; postgres?: string };
    const interactive = !options.json && process.stdin.isTTY === true && process.stdout.isTTY === true;
    const context = await createContext({
      cwd: process.cwd(),
      env: process.env,
      interactive,
      postgres: options.postgres,
    });
    const reply = await handler(context, options, ...(this.processedArgs as Args));
    if (!reply) return;
    if (options.json) printJson(reply.json);
    else {
      if (reply.text !== "") print(reply.text);
      for (const diagnostic of reply.diagnostics ?? []) printAside(formatDiagnostic(diagnostic));
    }
    process.exitCode = reply.exitCode ?? EXIT.done;
  };
}

/** Parses an option such as `--tags a,b`, which may be repeated. */
export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").map((item) => item.trim())].filter((item) => item !== "");
}

/** Makes a parser for an option such as `--limit 5`. */
export function wholeNumber(minimum: number): (value: string) => number {
  return (value) => {
    if (/^\d{1,15}$/.test(value) && Number(value) >= minimum) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${minimum}.`);
  };
}
