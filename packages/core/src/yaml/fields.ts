import { parseDay } from "../dates.js";
import { fileError } from "../diagnostic.js";
import type { MemError } from "../errors.js";
import { foldKey } from "../values.js";
import type { YamlMap, YamlOrigin } from "./parse.js";

/** Typed look-ups that ignore a key's letter case. A missing key gives `undefined`; a bad value throws `invalid_field`. */
export interface YamlFields {
  value(key: string): unknown;
  text(key: string): string | undefined;
  /** A YAML list, or one text with commas. */
  list(key: string): string[] | undefined;
  count(key: string): number | undefined;
  /** `YYYY-MM-DD`. */
  day(key: string): string | undefined;
  /** An error that points at the key's line. */
  invalid(key: string, expected: string): MemError;
}

export function readFields({ data, entries }: YamlMap, { file, firstLine = 1 }: YamlOrigin): YamlFields {
  const entryOf = (key: string) => entries.get(foldKey(key));

  function value(key: string): unknown {
    const entry = entryOf(key);
    return entry && (data[entry.key] ?? undefined);
  }

  function invalid(key: string, expected: string): MemError {
    const message = `"${key}" must be ${expected}, not ${JSON.stringify(value(key))?.slice(0, 80)}.`;
    return fileError("invalid_field", file, message, firstLine + (entryOf(key)?.firstLine ?? 0));
  }

  function text(key: string): string | undefined {
    const found = value(key);
    if (typeof found === "object") throw invalid(key, "text in quotes");
    return found === undefined ? undefined : (entryOf(key)?.spelling ?? String(found));
  }

  function parsed<T>(key: string, expected: string, parse: (spelling: string) => T | undefined): T | undefined {
    const spelling = text(key)?.trim();
    if (!spelling) return undefined;
    const result = parse(spelling);
    if (result === undefined) throw invalid(key, expected);
    return result;
  }

  return {
    value,
    text,
    invalid,
    list(key) {
      const found = value(key);
      const items: unknown[] | undefined = Array.isArray(found) ? found : text(key)?.split(/[,;]/);
      if (items?.some((item) => typeof item === "object" && item !== null)) throw invalid(key, "a list of words");
      return items?.map((item) => String(item ?? "").trim()).filter((item) => item !== "");
    },
    count: (key) =>
      parsed(key, "a whole number", (digits) => (/^\+?\d{1,15}(\.0{1,2})?$/.test(digits) ? Number(digits) : undefined)),
    day: (key) => parsed(key, "a date written YYYY-MM-DD", parseDay),
  };
}
