import type { Experience, Verdict } from "./experience.js";
import { type ParsedLine, parseLine } from "./parse-line.js";

/** Gives the user's own, whole copy of the project's line with this id. */
export type OwnLines = (id: string) => string | undefined;

const TEXT_FIELDS = ["feedback", "error", "files", "commands", "cause"] as const;

/** Puts back the text that a line of the project's log was written without. Its outcome stays the project's. */
export function withOwnText(shared: ParsedLine, ownLines: OwnLines): ParsedLine {
  if ("damage" in shared) return shared;
  const line = ownLines("run" in shared ? shared.run.id : shared.id);
  const own = line === undefined ? undefined : parseLine(line);
  if (own && "run" in own && "run" in shared) {
    const { signature, terms, context } = own.run;
    return { run: { ...shared.run, ...textOf(own.run), signature, terms, context } satisfies Experience };
  }
  if (own && "verdict" in own && "verdict" in shared)
    return { ...shared, verdict: { ...shared.verdict, ...textOf(own.verdict) } };
  return shared;
}

function textOf(verdict: Verdict): Partial<Verdict> {
  return Object.fromEntries(TEXT_FIELDS.flatMap((field) => (verdict[field] ? [[field, verdict[field]]] : [])));
}
