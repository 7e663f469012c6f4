import type { RuleEntry } from "@mem/sdk";
import * as z from "zod";
import { toSnakeCase } from "../../snake-case.js";
import { tool } from "./tool.js";

const MOST_SUGGESTED = 10;

export const IMPORT_TOOL = tool(
  {
    name: "import",
    description:
      "Make a memory of each rule in the project's rule files, such as AGENTS.md. With dry_run and no rules, it lists those files. Each of your `rules` is checked, and a bad one costs only itself.",
    effect: "may-overwrite",
    input: {
      paths: z.array(z.string()).optional().describe("Markdown files. Default: the project's rule files"),
      // The SDK checks each entry by itself, so that one bad entry does not refuse the call.
      rules: z
        .array(z.record(z.string(), z.unknown()))
        .optional()
        .describe(
          "Each { file, from, to, when, title, fires, silent }: the rule's lines, a when as in remember, and examples",
        ),
      dry_run: z.boolean().optional(),
    },
  },
  async (context, { paths, rules, dry_run: dryRun }) => {
    const imported = await (await context.memories()).import({
      paths,
      rules: rules as RuleEntry[] | undefined,
      dryRun,
    });
    const { files, memories, removed, rejected, leftForAgent, diagnostics } = imported;
    const suggested = memories.filter(({ suggestsBlock }) => suggestsBlock).slice(0, MOST_SUGGESTED);
    return toSnakeCase({
      status: dryRun ? "planned" : "applied",
      ...(rules === undefined && { files }),
      rules: memories.length,
      withTriggers: memories.filter(({ firesOn }) => firesOn.length > 0).length,
      leftForAgent,
      rejected,
      removed: removed
        .filter(({ merged, blocked }) => !merged || blocked)
        .map(({ title, blocked }) => ({ title, blocked })),
      suggestedBlocks: dryRun ? [] : suggested.map(({ slug, title }) => ({ slug, title })),
      diagnostics,
    });
  },
);
