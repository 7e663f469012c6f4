import type { MemError } from "@mem/core";
import { fileError, parseBoolean, parseTimestamp, respellKeys } from "@mem/core/internal";
import * as z from "zod/mini";

// Schemas for JSON that a person or another tool wrote. Each message completes the words "… must be".

type Optional<T> = z.ZodMiniOptional<z.ZodMiniType<T | undefined>>;
export type Fail = (problem: string) => MemError;

/** `schema`, after the value is tidied from the way it may have been typed. A missing or null value is `undefined`. */
function optional<T>(tidy: (value: unknown) => unknown, schema: z.ZodMiniType<T>): Optional<T> {
  return z.optional(
    z.pipe(
      z.transform((value: unknown): unknown => (value === null ? undefined : (tidy(value) ?? value))),
      z.optional(schema),
    ),
  );
}

const asText = (value: unknown): unknown => (typeof value === "number" ? String(value) : value);

export const text = optional(asText, z.string("text in quotes"));
export const flag = optional(parseBoolean, z.boolean("true or false"));

export const A_TIME = "a time such as 2026-03-01T09:30:00";
const A_COUNT = "a whole number from 0";
export const count = optional(
  (value) => (typeof value === "string" && /^\s*\d{1,15}\s*$/.test(value) ? Number(value) : value),
  z.int(A_COUNT).check(z.gte(0, A_COUNT)),
);

/** A time without a zone is local, as the original extractor writes it. */
export const time = optional(
  (value) => (typeof value === "string" ? new Date(parseTimestamp(value) ?? Number.NaN) : value),
  z.date(A_TIME),
);

/** A list, or one text cut at `separator`. Blank items are dropped. */
export function list(separator = ","): Optional<string[]> {
  const items = z.array(z.string("a list of texts").check(z.trim()), "a list of texts");
  return optional(
    (value) => (Array.isArray(value) ? value.map(asText) : text.safeParse(value).data?.split(separator)),
    items.check(z.overwrite((all) => all.filter((item) => item !== ""))),
  );
}

/** Reads the keys of `schema` from a JSON object, in any letter case. */
export function readFields<S extends z.ZodMiniObject>(schema: S, json: unknown, fail: Fail): z.output<S> {
  const { data, error } = schema.safeParse(respellKeys(json, Object.keys(schema.shape)));
  if (!error) return data;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  throw fail(path.length === 0 ? "expected a JSON object, in braces." : `"${String(path[0])}" must be ${message}.`);
}

export function inFile(file: string): Fail {
  return (problem) => fileError("invalid_field", file, problem);
}

/** Local and without a zone: the original extractor subtracts these from Python's `datetime.now()`, which has none. */
export function formatTime(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().replace("Z", "000");
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
