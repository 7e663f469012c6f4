import { fileError, isRecord } from "@mem/core/internal";
import { parseJson } from "@mem/core/internal/formats";
import { type ParseError, parse } from "jsonc-parser";
import type { Json } from "../json-values.js";

/** Reads a settings file no more leniently than its host does, because a host ignores a file that it cannot parse. */
export function parseSettings(text: string, file: string, allowsComments: boolean): Json {
  const settings = parseJson(text, file, "invalid_settings");
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: !allowsComments });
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
