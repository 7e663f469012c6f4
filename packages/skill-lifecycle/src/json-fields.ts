import type { MemError } from "@mem/core";
import { foldKey, isRecord, parseBoolean, parseTimestamp } from "@mem/core/internal";

/** Typed look-ups in a JSON object, in any letter case. A missing or null key gives `undefined`. */
export interface JsonFields {
  value(key: string): unknown;
  text(key: string): string | undefined;
  count(key: string): number | undefined;
  flag(key: string): boolean | undefined;
  /** A list, or one text cut at `separator`. */
  list(key: string, separator?: string): string[] | undefined;
  time(key: string): Date | undefined;
  invalid(key: string, expected: string): MemError;
}

export function jsonFields(json: unknown, fail: (problem: string) => MemError): JsonFields {
  if (!isRecord(json)) throw fail("expected a JSON object, in braces.");
  const values = new Map(Object.entries(json).map(([key, item]) => [foldKey(key), item ?? undefined]));
  const value = (key: string): unknown => values.get(foldKey(key));
  const invalid = (key: string, expected: string): MemError => fail(`"${key}" must be ${expected}.`);

  function parsed<T>(key: string, expected: string, parse: (found: unknown) => T | undefined): T | undefined {
    if (value(key) === undefined) return undefined;
    const result = parse(value(key));
    if (result === undefined) throw invalid(key, expected);
    return result;
  }

  return {
    value,
    invalid,
    text: (key) => parsed(key, "text in quotes", asText),
    count: (key) => parsed(key, "a whole number from 0", asCount),
    flag: (key) => parsed(key, "true or false", parseBoolean),
    list: (key, separator = ",") => parsed(key, "a list of texts", (found) => asList(found, separator)),
    time: (key) => parsed(key, "a time such as 2026-03-01T09:30:00", asTime),
  };
}

function asText(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}

function asCount(value: unknown): number | undefined {
  return /^\d{1,15}$/.test(asText(value)?.trim() ?? "") ? Number(value) : undefined;
}

function asList(value: unknown, separator: string): string[] | undefined {
  const items = Array.isArray(value) ? value.map(asText) : asText(value)?.split(separator);
  if (!items?.every((item) => item !== undefined)) return undefined;
  return items.map((item) => item.trim()).filter((item) => item !== "");
}

/** A time without a zone is local, as the original extractor writes it. */
function asTime(value: unknown): Date | undefined {
  const moment = typeof value === "string" ? parseTimestamp(value) : undefined;
  return moment === undefined ? undefined : new Date(moment);
}

/** Local and without a zone: the original extractor subtracts these from Python's `datetime.now()`, which has none. */
export function formatTime(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().replace("Z", "000");
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
