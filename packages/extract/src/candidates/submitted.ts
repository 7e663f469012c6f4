import { type MemoryScope, type MemoryType, maskSecrets } from "@mem/core";
import * as z from "zod/mini";
import type { Extraction } from "../extraction.js";
import type { Insight } from "../insights/insight.js";
import type { Evidence, WorkFile } from "../work-file.js";
import { createQuoteLocator } from "./locate-quote.js";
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
  /** Each quote is looked up in the work item, which gives its real file and lines. */
  evidence: readonly { quote: string; file?: string; from?: number }[];
}

export const submittedSchema: z.ZodMiniType<SubmittedCandidate[]> = listOf(
  z.object(
    {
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
    },
    "an object",
  ),
  200,
);

const MEASUREMENT = /\d ?(?:%|[x×]\b|(?:ms|s|sec|seconds|min|minutes|hours|[kmg]i?b)\b)/i;
const WRAPPER_TAG = /<\/?(?:memory|memories|system[\w-]*)\b/i;

/** Keeps the candidates whose quotes stand in the files, in the order given, and lists the others. */
export function checkSubmitted(
  submitted: readonly SubmittedCandidate[],
  files: readonly WorkFile[],
): { insights: (Insight & { id?: string })[]; rejected: Extraction["rejected"] } {
  const locate = createQuoteLocator(files);
  const insights: (Insight & { id?: string })[] = [];
  const rejected: Extraction["rejected"] = [];
  for (const [i, candidate] of submitted.entries()) {
    const title = maskSecrets(candidate.title).replace(/\s+/g, " ").slice(0, LONGEST_TITLE);
    const evidence = candidate.evidence.flatMap((claim) => locate(claim) ?? []);
    const [best] = evidence;
    if (!best || evidence.length < candidate.evidence.length) {
      const missing = candidate.evidence.find((claim) => !locate(claim));
      const quoted = JSON.stringify(maskSecrets(missing?.quote ?? "").slice(0, 100));
      rejected.push({
        title,
        reason: missing ? `The quote ${quoted} is not in the work item, or is too short.` : "It quotes nothing.",
      });
      continue;
    }
    const tags = [...new Set(candidate.tags?.map((tag) => maskSecrets(tag).toLowerCase()))];
    insights.push({
      id: candidate.id,
      type: candidate.type,
      title,
      description: maskSecrets(candidate.description),
      tags: tags.length > 0 ? tags : [candidate.type],
      scope: candidate.scope ?? "base",
      rationale: candidate.rationale ?? `Stated in ${best.file} at line ${best.from}.`,
      evidence,
      strength: submitted.length - i,
      measured: evidence.some(({ quote }) => MEASUREMENT.test(quote)),
      recurrence: new Set(evidence.map(({ file }) => file)).size,
      actionability: 1,
      caution: evidence.some((passage) => isPasted(passage, files))
        ? "It rests on pasted or quoted text, not the author's own words."
        : undefined,
    });
  }
  return { insights, rejected };
}

function isPasted({ file, from, to }: Evidence, files: readonly WorkFile[]): boolean {
  const lines = files.find(({ path }) => path === file)?.text.split("\n") ?? [];
  const fences = lines.slice(0, from - 1).filter((line) => /^\s*(?:```|~~~)/.test(line)).length;
  return (
    fences % 2 === 1 || lines.slice(from - 1, to).some((line) => WRAPPER_TAG.test(line) || /^\s*(?:>|```)/.test(line))
  );
}
