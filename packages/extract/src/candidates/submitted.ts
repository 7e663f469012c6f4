import { MemError, type MemoryScope, type MemoryType, maskSecrets, type When } from "@mem/core";
import { oneLine, readWhen } from "@mem/core/internal";
import * as z from "zod/mini";
import type { Extraction } from "../extraction.js";
import { withoutPrompts } from "../insights/read/prompts.js";
import { hasCue } from "../insights/weigh/cues.js";
import type { Evidence, WorkFile } from "../work-file.js";
import type { Draft } from "./draft.js";
import { type Claim, locateQuote, nearestLine } from "./locate-quote.js";
import { LONGEST_TITLE, lessonShape, listOf, prose } from "./schemas.js";

/** A lesson that the calling agent found by itself. A `Candidate` from an earlier run is one too. */
export interface SubmittedCandidate {
  id?: string;
  type: Exclude<MemoryType, "archived">;
  /** At most 120 characters. */
  title: string;
  description: string;
  /** Default: the type. */
  tags?: readonly string[];
  /** Default: `base`. */
  scope?: MemoryScope;
  rationale?: string;
  /** Its moments. Default: those that its wording names. */
  when?: When;
  /** As in a `Candidate`. It lapses once the title is changed. */
  needsWords?: boolean;
  /** Each quote is looked up in the work item, which gives its real file and lines. */
  evidence: readonly { quote: string; file?: string; from?: number }[];
}

export const submittedShape = {
  ...lessonShape,
  id: z.optional(z.string("text").check(z.regex(/^[\w-]{1,40}$/, "up to 40 letters, digits and hyphens"))),
  tags: z.optional(lessonShape.tags),
  scope: z.optional(lessonShape.scope),
  rationale: z.optional(prose(2000)),
  evidence: listOf(
    z.object(
      { quote: prose(4000), file: z.optional(z.string("text")), from: z.optional(z.int("a line number")) },
      "an object",
    ),
    10,
  ),
};

export const submittedSchema: z.ZodMiniType<SubmittedCandidate[]> = listOf(
  z.object(
    { ...submittedShape, when: z.optional(z.transform(checkWhen)), needsWords: z.optional(z.boolean("true or false")) },
    "an object",
  ),
  200,
);

export function checkWhen(when: unknown): When {
  if (!readWhen(when).some(({ always }) => always)) return when as When;
  throw new MemError(
    "invalid_input",
    "A candidate's when cannot be always: only a decision puts a lesson in the briefing.",
  );
}

const WRAPPER_TAG = /<\/?(?:memory|memories|system[\w-]*)\b/i;

/** Keeps the candidates whose quotes stand in the files, in the order given, and lists the others. */
export function checkSubmitted(
  submitted: readonly (SubmittedCandidate & Pick<Draft, "verdicts">)[],
  files: readonly WorkFile[],
): { insights: (Omit<Draft, "id"> & { id?: string })[]; rejected: Extraction["rejected"] } {
  const locate = (claim: Claim): Evidence | undefined => locateQuote(claim, files);
  const insights = [];
  const rejected: Extraction["rejected"] = [];
  for (const [i, candidate] of submitted.entries()) {
    const title = oneLine(maskSecrets(candidate.title)).slice(0, LONGEST_TITLE);
    const evidence = candidate.evidence.flatMap((claim) => locate(claim) ?? []);
    const [best] = evidence;
    if (!best || evidence.length < candidate.evidence.length) {
      const missing = candidate.evidence.find((claim) => !locate(claim));
      rejected.push({ title, reason: missing ? whyNotFound(missing, files) : "It quotes nothing." });
      continue;
    }
    const tags = [...new Set(candidate.tags?.map((tag) => maskSecrets(tag).toLowerCase()))];
    insights.push({
      ...candidate,
      title,
      description: maskSecrets(candidate.description),
      tags: tags.length > 0 ? tags : [candidate.type],
      scope: candidate.scope ?? "base",
      rationale: candidate.rationale ?? `Stated in ${best.file} at line ${best.from}.`,
      evidence,
      strength: submitted.length - i,
      measured: evidence.some(({ quote }) => hasCue(quote, "measurement")),
      recurrence: new Set(evidence.map(({ file }) => file)).size,
      actionability: 1,
      caution: evidence.some((passage) => isPasted(passage, files))
        ? "It rests on pasted or quoted text, not the author's own words."
        : undefined,
    });
  }
  return { insights, rejected };
}

function whyNotFound({ quote }: Claim, files: readonly WorkFile[]): string {
  const near = nearestLine(quote, files);
  const hint = near ? ` The nearest line is ${near.file}:${near.from}: ${JSON.stringify(near.quote)}.` : "";
  return `The quote ${JSON.stringify(maskSecrets(quote).slice(0, 100))} is not in the work item, or is too short.${hint}`;
}

function isPasted({ file, from, to }: Evidence, files: readonly WorkFile[]): boolean {
  const lines = withoutPrompts(files.find(({ path }) => path === file) ?? { path: file, text: "" });
  if (lines[from - 1] === "") return true;
  const fences = lines.slice(0, from - 1).filter((line) => /^\s*(?:```|~~~)/.test(line)).length;
  return (
    fences % 2 === 1 || lines.slice(from - 1, to).some((line) => WRAPPER_TAG.test(line) || /^\s*(?:>|```)/.test(line))
  );
}
