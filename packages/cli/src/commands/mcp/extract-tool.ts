import type { SubmittedCandidate } from "@mem/extract";
import type { ReviewDecision } from "@mem/sdk";
import * as z from "zod";
import { toCamelCase } from "../../snake-case.js";
import { extractionJson } from "../extract/format.js";
import { lesson, NOTES, RESOLUTIONS, when } from "./lesson-schemas.js";
import { type Tool, tool } from "./tool.js";

const candidate = z.object({
  id: z.string().optional().describe("Keep the id of a candidate that you reworded"),
  ...lesson,
  scope: z.string().optional().describe('"base", or "agents/" and an agent id'),
  rationale: z.string().optional(),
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
      "Find the lessons in a finished work item, each with its source lines and nearest stored memories. It writes only when given decisions; repeat the other arguments with them.",
    effect: "may-overwrite",
    input: {
      paths: z.array(z.string()).min(1).describe("The work item's folder, its files or its id"),
      proceed: z.boolean().optional().describe("The user chose to go on despite the question"),
      max_changes: z.int().min(0).optional(),
      limit: z.int().min(1).optional(),
      candidates: z.array(candidate).optional().describe("Your own, best first, instead of the built-in finder's"),
      decisions: z.array(decision).optional(),
      dry_run: z.boolean().optional(),
    },
  },
  async (context, { paths, proceed, max_changes: maxChanges, limit, candidates, decisions, dry_run: dryRun }) => {
    const mem = await context.memories();
    const extraction = await mem.extract(paths, {
      proceed,
      maxChanges,
      limit,
      candidates: candidates as SubmittedCandidate[] | undefined,
    });
    const shown = {
      ...extraction,
      moreCandidates: extraction.moreCandidates.slice(0, extraction.candidates.length + 5),
    };
    if (!decisions || extraction.question) return extractionJson(shown);
    return extractionJson(
      shown,
      await mem.review(extraction, { decisions: toCamelCase(decisions) as ReviewDecision[], dryRun }),
      dryRun,
    );
  },
);
