import { MemError, maskSecrets, type When } from "@mem/core";
import * as z from "zod";
import type { Mem } from "../mem.js";
import { workspaceOf } from "../workspace-of.js";

/** A tool in no framework's terms. */
export interface MemoryTool {
  name: "remember" | "recall" | "forget";
  description: string;
  input: z.ZodObject;
  /** Gives JSON text. A refusal is a result too, so that the model can mend its call. */
  run(input: unknown): Promise<string>;
}

const MOST_RECALLED = 8;
const words = (meaning: string) => z.array(z.string()).optional().describe(meaning);

const WHEN = z
  .object({
    runs: words('Commands, such as "npm install"'),
    edits: words('Paths or globs, such as "src/**/*.ts"'),
    asks: words("Words of a user's message"),
    fails: words("Text in a tool's output"),
    containing: words("Narrows runs and edits: one of these must be in the command or the new text"),
    unless: words("Narrows runs and edits: none of these may be there"),
    always: z.boolean().optional().describe("At the start of each conversation"),
  })
  .strict()
  .describe("What the mistake looks like, in literal text and never regexes");

/** Refuses a change that would remove a block. A model that could do that could get round any of them. */
function keepBlocks({ droppedBlocks: [dropped] }: { droppedBlocks: { title: string }[] }): void {
  if (dropped)
    throw new MemError(
      "scope_readonly",
      `"${dropped.title}" blocks calls, so only a person can remove it. Tell the user.`,
    );
}

export function defineMemoryTools(mem: Mem, agent?: string): MemoryTool[] {
  workspaceOf(mem);
  return [
    define(
      "remember",
      "Save a lasting rule or lesson, with when it should come back. If the result holds a question, put it to the user.",
      {
        title: z.string().describe("An instruction that names its subject, at most 120 characters"),
        description: z.string().optional(),
        when: WHEN.optional(),
        resolve: z
          .enum(["keep-existing", "replace", "merge", "keep-both"])
          .optional()
          .describe("The user's answer to a conflict"),
      },
      async ({ when, resolve, ...lesson }) => {
        const options = { when: when as When | undefined, resolve };
        if (resolve) keepBlocks(await mem.remember(lesson, { ...options, dryRun: true }));
        const { status, slug, arrives, question } = await mem.remember(lesson, options);
        return { status, slug, arrives, question };
      },
    ),
    define("recall", "Search the saved memories, best first.", { query: z.string() }, async ({ query }) => {
      const { results } = await mem.recall(query, { agent, limit: MOST_RECALLED });
      const own = results.filter(({ scope }) => scope === "base" || scope === `agents/${agent}`);
      return own.map(({ slug, title, description, body, indicator }) => ({
        slug,
        title,
        text: [...new Set([title, description, body.trim()])].slice(1).join("\n") || undefined,
        citeAs: indicator,
      }));
    }),
    define(
      "forget",
      "Delete a memory, when the user asks for that.",
      { memory: z.string().describe("Its slug or title") },
      async ({ memory }) => {
        keepBlocks(await mem.forget(memory, { dryRun: true }));
        const { slug, title } = await mem.forget(memory);
        return { status: "forgotten", slug, title };
      },
    ),
  ];
}

function define<Shape extends z.ZodRawShape>(
  name: MemoryTool["name"],
  description: string,
  shape: Shape,
  act: (input: z.output<z.ZodObject<Shape>>) => Promise<unknown>,
): MemoryTool {
  const input = z.object(shape);
  return {
    name,
    description,
    input,
    async run(given) {
      const parsed = input.safeParse(given);
      if (!parsed.success) return JSON.stringify({ error: z.prettifyError(parsed.error), code: "invalid_argument" });
      const result = await act(parsed.data).catch((error) =>
        MemError.is(error) ? { error: error.message, code: error.code } : Promise.reject(error),
      );
      // A file that was written by hand was never masked.
      return JSON.stringify(result, (_, value) => (typeof value === "string" ? maskSecrets(value) : value));
    },
  };
}
