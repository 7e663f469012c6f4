import { MemError, type MemoryScope } from "@mem/core";
import * as z from "zod/mini";

export const LONGEST_TITLE = 120;

export function prose(longest: number): z.ZodMiniType<string> {
  const expected = `text of 1 to ${longest} characters`;
  return z.string(expected).check(z.trim(), z.minLength(1, expected), z.maxLength(longest, expected));
}

export function choice<const T extends readonly string[]>(choices: T): z.ZodMiniType<T[number]> {
  const lowerCase = z.transform((value: unknown) => (typeof value === "string" ? value.trim().toLowerCase() : value));
  return z.pipe(lowerCase, z.literal(choices, `one of ${choices.join(", ")}`));
}

export function listOf<T>(item: z.ZodMiniType<T>, longest: number): z.ZodMiniType<T[]> {
  return z.array(item, "a list").check(z.maxLength(longest, `a list of at most ${longest}`));
}

/** The fields of a lesson that a caller or a model may set. */
export const lessonShape = {
  type: choice(["core", "redflag", "goal", "learning", "idea"]),
  title: prose(LONGEST_TITLE),
  description: prose(4000),
  tags: listOf(prose(60), 20),
  scope: z.custom<MemoryScope>(
    (value) => /^(?:base|agents\/[\w][\w.-]{0,99})$/.test(String(value)),
    '"base" or "agents/" and an id',
  ),
};

/** Checks data from outside. The error names each wrong field, as in `candidates.0.title`. */
export function validate<T>(
  schema: z.ZodMiniType<T>,
  data: unknown,
  fault: { code: string; name: string; advice: string },
): T {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 5).map((issue) => {
    const place = [fault.name, ...issue.path].join(".");
    return issue.code === "unrecognized_keys"
      ? `${place} has the unknown key ${issue.keys.join(", ")}`
      : `${place} must be ${issue.message}`;
  });
  throw new MemError(fault.code, `${problems.join("; ")}. ${fault.advice}`, { cause: result.error });
}
const relation = choice(["duplicate", "near-duplicate", "conflict", "related", "novel"]);
export const verdict = z.object({ slug: prose(1000), relation, reason: prose(1000) }, "an object");
export type Verdict = z.output<typeof verdict>;
