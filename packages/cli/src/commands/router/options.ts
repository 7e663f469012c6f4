import { parseBoolean } from "@mem/core/internal";
import { INTENTS, SCALES } from "@mem/core/internal/experience";
import type { TaskSignature } from "@mem/router";
import { type Command, InvalidArgumentError, Option } from "commander";
import { commaList } from "../../command.js";
import type { Context } from "../../context.js";

/** The options that describe a task, which `log` and `route` share. */
export interface TaskOptions {
  files?: string[];
  context?: Record<string, unknown>;
  intent?: string;
  scale?: string;
  domain?: string;
}

export function addTaskOptions(command: Command, files: string): Command {
  return command
    .option("--files <paths>", files, commaList)
    .option("--context <key=value>", "a fact about the project; may be repeated", contextPair)
    .addOption(choice("--intent <intent>", "instead of the extracted intent", INTENTS))
    .addOption(choice("--scale <scale>", "instead of the extracted scale", SCALES))
    .option("--domain <domain>", "instead of the extracted domain");
}

export function taskDetails(
  context: Context,
  { files, context: facts, intent, scale, domain }: TaskOptions,
): { files?: string[]; context?: Record<string, unknown>; signature: Partial<TaskSignature> } {
  return { files: files?.map(context.projectPath), context: facts, signature: { intent, scale, domain } };
}

/** An option with fixed values, typed in any letter case and with hyphens or underscores. */
export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser((value) => chosen(value, choices));
}

export function chosen<T extends string>(value: string, choices: readonly T[]): T {
  const found = choices.find((each) => each === value.trim().toLowerCase().replaceAll("-", "_"));
  if (found) return found;
  throw new InvalidArgumentError(`Use one of ${choices.join(", ")}.`);
}

function contextPair(pair: string, earlier: Record<string, unknown> = {}): Record<string, unknown> {
  const at = pair.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Write it as key=value, such as source_code=true.");
  const value = pair.slice(at + 1);
  return {
    ...earlier,
    [pair.slice(0, at)]: /^-?\d{1,15}$/.test(value) ? Number(value) : (parseBoolean(value) ?? value),
  };
}
