import { fileError, isRecord } from "@mem/core/internal";
import { parseJson } from "@mem/core/internal/formats";
import { type ParseError, parse } from "jsonc-parser";
import type { HostLayout } from "../hosts/contract.js";
import type { Json } from "../json-values.js";

/** Reads a settings file no more leniently than its host does, because a host ignores a file that it cannot parse. */
export function parseSettings(text: string, file: string, { allowsComments, allowsTrailingCommas }: HostLayout): Json {
  if (text === "") return {};
  const settings = parseJson(text, file, "invalid_settings");
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: !allowsComments, allowTrailingComma: allowsTrailingCommas });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    const found = allowsComments ? "a trailing comma" : "a comment or a trailing comma";
    throw fileError("invalid_settings", file, `the agent cannot read this file, which has ${found}. Remove it.`, line);
  }
  return objectIn(settings, file, "the file");
}

/** A part of the settings that must be an object, if it is there. */
export function objectIn(value: unknown, file: string, name: string): Json {
  if (value === undefined || isRecord(value)) return value ?? {};
  throw fileError("invalid_settings", file, `${name} must be a JSON object. Correct it, then try again.`);
}

/** Gives `after` back if it parses, and if `othersIn`, which parses a text and leaves out what is ours, finds no change. */
export function assertRestKept(
  file: string,
  before: string,
  after: string,
  othersIn: (text: string) => unknown,
  advice = "Look for a key that it holds twice, then try again.",
): string {
  const print = (text: string): string =>
    JSON.stringify(othersIn(text), (_, value) => (typeof value === "bigint" ? `${value}` : value));
  if (after === before) return after;
  const expected = print(before);
  try {
    if (print(after) === expected) return after;
  } catch {
    // The error would name a line of a text that the user never sees.
  }
  throw fileError(
    "invalid_settings",
    file,
    `mem cannot edit this file without damaging it, so it is unchanged. ${advice}`,
  );
}
