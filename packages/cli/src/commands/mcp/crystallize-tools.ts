import * as z from "zod";
import { runLint, runWrite } from "../crystallize/steps.js";
import { runCrystallize } from "../crystallize/workflow.js";
import { type Tool, tool } from "./tool.js";

const store = z.string().optional().describe("local, worktree, global or shared");

const propose = tool(
  {
    name: "crystallize_propose",
    description:
      "Draft a manifest of trigger memories from this repository's auto-memory notes. `assumed` lists the questions that got a default answer.",
    effect: "reads",
    input: {
      store,
      sources: z.array(z.string()).optional().describe("Auto-memory folders, by hash or branch"),
      drift: z
        .enum(["rederive", "continue", "abort"])
        .optional()
        .describe("What to do about memories whose notes changed"),
      examples: z
        .record(z.string(), z.array(z.string()))
        .optional()
        .describe("Prompts that should fire a note, by its name"),
    },
  },
  async (context, { sources, examples, ...flags }) =>
    (await runCrystallize(context, { ...flags, source: sources, example: examples, dryRun: true, json: true })).json,
);

const crystallize = tool(
  {
    name: "crystallize",
    description:
      "Lint a manifest of trigger memories and write it. Lint errors block the write, and existing names are skipped.",
    effect: "may-overwrite",
    input: {
      memories: z
        .array(
          z.looseObject({ name: z.string(), description: z.string(), events: z.array(z.string()), body: z.string() }),
        )
        .describe(
          "Each with a `when` as in remember, or trigger fields such as trigger_prompt, trigger_pretool, examples_fire and examples_silent",
        ),
      store,
      force: z.array(z.string()).optional().describe("The names of existing memories to replace"),
      dry_run: z.boolean().optional(),
    },
  },
  async (context, { memories, dry_run: dryRun, ...options }) => {
    const { manifest, ...lint } = runLint({ memories }).json as {
      manifest: unknown;
      warnings: unknown[];
      errors: unknown[];
    };
    if (lint.errors.length > 0) return { status: "lint_failed", ...lint };
    return { warnings: lint.warnings, ...((await runWrite(context, manifest, { ...options, dryRun })).json as object) };
  },
);

export const CRYSTALLIZE_TOOLS: readonly Tool[] = [propose, crystallize];
