import { MemError } from "@mem/core";
import { render } from "./style.js";

/** Asks the user to pick one option, and gives its id. */
export async function choose<Id extends string>(
  message: string,
  options: readonly { id: Id; label: string }[],
): Promise<Id> {
  const { select } = await import("@clack/prompts");
  const choices = options.map(({ id, label }) => ({ value: id as string, label: render(label, false) }));
  return answered(await select({ message: render(message, false), options: choices })) as Id;
}

export async function confirm(message: string, initialValue = false): Promise<boolean> {
  const prompts = await import("@clack/prompts");
  return answered(await prompts.confirm({ message: render(message, false), initialValue }));
}

/** Asks for one line. `problem` says what is wrong with an answer, if anything. */
export async function askText(
  message: string,
  initial = "",
  problem?: (answer: string) => string | undefined,
): Promise<string> {
  const { text } = await import("@clack/prompts");
  const validate = (answer: string | undefined): string | undefined => problem?.(answer?.trim() ?? "");
  return (
    answered(await text({ message: render(message, false), initialValue: render(initial, false), validate })) ?? ""
  ).trim();
}

export function cancelled(): MemError {
  return new MemError("cancelled", "Cancelled. Nothing was changed.");
}

function answered<T>(answer: T): Exclude<T, symbol> {
  if (typeof answer === "symbol") throw cancelled();
  return answer as Exclude<T, symbol>;
}
