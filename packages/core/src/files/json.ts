import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { fileError } from "../diagnostic.js";
import { normalizeText } from "./encoding.js";

/** Parses JSON as people edit it, with comments and trailing commas. Throws `code`, naming the line. */
export function parseJson(source: string, file: string, code = "invalid_json"): unknown {
  const text = normalizeText(source);
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true });
  } catch (cause) {
    throw fileError(code, file, "the JSON is nested too deeply. Flatten it.", undefined, cause);
  }
  const [error] = errors;
  if (!error) return value;
  const problem = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
  const line = text.slice(0, error.offset).split("\n").length;
  throw fileError(code, file, `this is not valid JSON (${problem.toLowerCase()}). Correct that line.`, line);
}
