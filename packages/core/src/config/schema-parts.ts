import * as z from "zod/mini";
import { normalizeFolder } from "../storage/paths.js";
import { parseBoolean, respellKeys } from "../values.js";

type Shape = Record<string, z.ZodMiniType>;

/** A schema that first tidies the way a person may have typed the value. */
export function tidied<T>(tidy: (value: unknown) => unknown, schema: z.ZodMiniType<T>): z.ZodMiniType<T> {
  return z.pipe(z.transform(tidy), schema);
}

/** An object whose keys may be in any letter case. Unknown keys belong to other tools and are ignored. */
export function record<S extends Shape>(shape: S): z.ZodMiniType<z.output<z.ZodMiniObject<S>>> {
  return tidied((value) => respellKeys(value, Object.keys(shape)), z.object(shape, "an object"));
}

/** A `record` that may be left out, because each of its keys has a default. */
export function section<S extends Shape>(shape: S): z.ZodMiniType<z.output<z.ZodMiniObject<S>>> {
  return withDefault(record(shape), {});
}

export function withDefault<T>(schema: z.ZodMiniType<T>, fallback: unknown): z.ZodMiniType<T> {
  return z.prefault(schema, () => structuredClone(fallback));
}

export function listOf<T>(item: z.ZodMiniType<T>, fallback: readonly unknown[] = []): z.ZodMiniType<T[]> {
  return withDefault(z.array(item, "a list"), fallback);
}

export const anyText: z.ZodMiniType<string> = z.string("text in quotes");

export function text(fallback: string): z.ZodMiniType<string> {
  return withDefault(anyText, fallback);
}

export function toggle(fallback: boolean): z.ZodMiniType<boolean> {
  return withDefault(
    tidied((value) => parseBoolean(value) ?? value, z.boolean("true or false")),
    fallback,
  );
}

export function wholeNumber(minimum: number): z.ZodMiniType<number> {
  const expected = `a whole number from ${minimum}`;
  const unquote = (value: unknown): unknown =>
    typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  return tidied(unquote, z.int(expected).check(z.gte(minimum, expected)));
}

export function count(fallback: number, minimum = 0): z.ZodMiniType<number> {
  return withDefault(wholeNumber(minimum), fallback);
}

export function oneOf<const T extends readonly string[]>(choices: T): z.ZodMiniType<T[number]> {
  const lowerCase = (value: unknown): unknown => (typeof value === "string" ? value.trim().toLowerCase() : value);
  return tidied(lowerCase, z.literal(choices, `one of ${choices.join(", ")}`));
}

/** A cloned repository writes its own config, so a path may lead neither out of the project nor into `.git`. */
export const projectPath: z.ZodMiniType<string> = tidied(
  (value) => (typeof value === "string" ? (safePath(value) ?? value) : value),
  z
    .string("a path in quotes")
    .check(z.refine((path) => safePath(path) === path, "a path inside the project, outside .git")),
);

export function path(fallback: string): z.ZodMiniType<string> {
  return withDefault(projectPath, fallback);
}

function safePath(typed: string): string | undefined {
  try {
    const normalized = normalizeFolder(typed.trim().replaceAll("\\", "/"));
    return normalized === "" || /^~(?:\/|$)|(?:^|\/)\.git(?:\/|$)/i.test(normalized) ? undefined : normalized;
  } catch {
    return undefined;
  }
}
