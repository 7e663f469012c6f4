import { MemError } from "@mem/core";
import type { SubmittedCandidate } from "@mem/extract";
import type { ReviewDecision } from "@mem/sdk";
import * as z from "zod";
import { toCamelCase } from "../../snake-case.js";
import { briefExtraction, briefReview } from "../extract/brief.js";
import { extractionJson } from "../extract/format.js";
import { lesson, NOTES, RESOLUTIONS, when } from "./lesson-schemas.js";
import { type Tool, tool } from "./tool.js";

const candidate = z.object({
  id: z.string().optional().describe("Keep the id of a candidate that you reworded"),
  ...lesson,
  scope: z.string().optional().describe('"base", or "agents/" and an agent id'),
  rationale: z.string().optional(),
  when: when.describe("As in remember"),
  evidence: z.array(
    z.object({ quote: z.string().describe("Copied exactly"), file: z.string().optional(), from: z.int().optional() }),
  ),
});

const decision = z.strictObject({
  candidate: z.string().optional().describe("A candidate's id. Leave it out to decide on a resolved bug"),
  memory: z.string().optional().describe("The slug of the resolved bug, or of the memory to settle with"),
  action: z.enum(["accept", "skip", ...RESOLUTIONS, "update", "forget", "keep"]),
  edit: z
    .strictObject({ ...lesson, scope: z.string() })
    .partial()
    .optional(),
  triggers: z.boolean().optional().describe("false saves it without triggers"),
  when: when.describe("As in remember"),
  block: z.boolean().optional().describe("Only when the user asks for a hard rule"),
  ...NOTES,
});

export const EXTRACT_TOOL: Tool = tool(
  {
    name: "extract",
    description:
      "Shortlist the lessons in finished work items, each with its source lines and nearest stored memories. Name all the items in one call, with brief. Then repeat the call with decisions that word each lesson (edit, when): with dry_run it previews their triggers, and without it saves.",
    effect: "may-overwrite",
    input: {
      paths: z.array(z.string()).min(1).optional().describe("Each work item's folder, files or id"),
      finished: z.boolean().optional().describe("Instead of paths: every finished item not yet extracted"),
      brief: z.boolean().optional().describe("A short reply. Default: true for several items"),
      proceed: z.boolean().optional().describe("The user chose to go on despite the question"),
      max_changes: z.int().min(0).optional(),
      limit: z.int().min(1).optional(),
      candidates: z.array(candidate).optional().describe("Your own, best first, instead of the built-in finder's"),
      decisions: z.array(decision).optional(),
      dry_run: z.boolean().optional(),
    },
  },
  async (context, { paths, finished, brief, max_changes: maxChanges, decisions, dry_run: dryRun, ...settings }) => {
    if (finished && paths) throw new MemError("invalid_argument", "Give either finished or paths, not both.");
    const mem = await context.memories();
    const candidates = settings.candidates as SubmittedCandidate[] | undefined;
    const extraction = await mem.extract(finished ? { finished } : (paths ?? []), {
      ...settings,
      maxChanges,
      candidates,
    });
    const plan =
      decisions && !extraction.question
        ? await mem.review(extraction, { decisions: toCamelCase(decisions) as ReviewDecision[], dryRun })
        : undefined;
    if (brief ?? extraction.items) return plan ? briefReview(extraction, plan, dryRun) : briefExtraction(extraction);
    const moreCandidates = extraction.moreCandidates.slice(0, extraction.candidates.length + 5);
    return extractionJson({ ...extraction, moreCandidates }, plan, dryRun);
  },
);
