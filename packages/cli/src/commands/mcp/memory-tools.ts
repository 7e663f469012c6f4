import type { Decision, SubmittedCandidate } from "@mem/extract";
import * as z from "zod";
import { toCamelCase } from "../../snake-case.js";
import { extractionJson, extractTyped, reviewExtraction } from "../extract/workflow.js";
import { agentScope } from "../memories/options.js";
import { remember, rememberJson } from "../memories/remember.js";
import { recallMemories } from "../refs/recall.js";
import { recordReference } from "../refs/record.js";
import { type Tool, tool } from "./tool.js";

const type = z
  .enum(["core", "redflag", "goal", "learning", "idea"])
  .describe(
    "core: a rule that always holds; redflag: a pitfall; goal: a numeric target; learning: what worked; idea: untried",
  );
const lesson = {
  type,
  title: z.string().describe("An instruction that names its subject, at most 120 characters"),
  description: z.string().describe("Makes sense months later, without its source"),
  tags: z.array(z.string()).optional(),
};
const RESOLUTIONS = ["keep-existing", "replace", "merge", "keep-both"] as const;
const notes = {
  note: z.string().optional().describe("With keep-both: when the new lesson applies"),
  existing_note: z.string().optional().describe("With keep-both: when the stored memory applies"),
};

const recall = tool(
  {
    name: "recall",
    description: "Search the project's memories, best first.",
    effect: "reads",
    input: {
      query: z.string(),
      types: z.array(type).optional(),
      tags: z.array(z.string()).optional(),
      agent: z.string().optional().describe("Only the base scope and this agent's"),
      limit: z.int().min(1).optional(),
      budget: z.int().min(1).optional().describe("The most characters of memory text to return"),
    },
  },
  async (context, { query, ...filter }) => (await recallMemories(context, query, filter)).json,
);

const rememberTool = tool(
  {
    name: "remember",
    description:
      "Save one lesson. A copy of a stored memory is not saved again, and a conflict is held for the user to settle.",
    effect: "may-overwrite",
    input: {
      ...lesson,
      description: lesson.description.optional(),
      body: z.string().optional(),
      agent: z.string().optional().describe("Keep it for this agent only"),
      resolve: z.enum(RESOLUTIONS).optional().describe("The user's answer to a conflict"),
      with: z.string().optional().describe("The slug that resolve is about; by default each conflict"),
      ...notes,
    },
  },
  async (context, { agent, resolve, with: memory, note, existing_note: existingNote, ...input }) => {
    const settlements = resolve ? [{ action: resolve, memory, note, existingNote }] : [];
    return rememberJson(await remember(context, { ...input, scope: agentScope(agent) }, settlements));
  },
);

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
  ...notes,
});

const extract = tool(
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
    const extraction = await extractTyped(context, paths, {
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
      await reviewExtraction(context, extraction, { decisions: toCamelCase(decisions) as Decision[], dryRun }),
      dryRun,
    );
  },
);

// A model is seldom told its conversation's id, and a host starts one server for each session.
const THIS_CONVERSATION = `mcp-${crypto.randomUUID().slice(0, 8)}`;

const record = tool(
  {
    name: "record",
    description: "Count one use of a memory that shaped your work. Name the work item, if there is one.",
    effect: "adds",
    input: {
      slug: z.string(),
      conversation: z.string().optional().describe("This conversation's id, if you know it"),
      work: z.string().optional().describe("The work item's id"),
      context: z.string().optional().describe("How it was used"),
    },
  },
  async (context, { slug, ...source }) => {
    const conversation = source.conversation ?? (source.work === undefined ? THIS_CONVERSATION : undefined);
    return (await recordReference(context, slug, { ...source, conversation })).json;
  },
);

export const MEMORY_TOOLS: readonly Tool[] = [recall, rememberTool, extract, record];
