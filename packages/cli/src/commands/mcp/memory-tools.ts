import { type Diagnostic, MemError, type When } from "@mem/core";
import type { Saved } from "@mem/sdk";
import * as z from "zod";
import { toSnakeCase } from "../../snake-case.js";
import { agentScope } from "../memories/options.js";
import { savedJson } from "../memories/saved.js";
import { recallJson } from "../refs/recall.js";
import { recordJson } from "../refs/record.js";
import { lesson, NOTES, RESOLUTIONS, type, when } from "./lesson-schemas.js";
import { type Tool, tool } from "./tool.js";

const MOST_LISTED = 100;
const name = z.string().describe("A memory's slug or title");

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
  async (context, { query, ...filter }) => recallJson(await (await context.memories()).recall(query, filter)),
);

const list = tool(
  {
    name: "list",
    description: "List what is remembered in this project, by title.",
    effect: "reads",
    input: { type: type.optional(), tag: z.string().optional(), offset: z.int().min(0).optional() },
  },
  async (context, { offset = 0, ...filter }) => {
    const unreadable: Diagnostic[] = [];
    const all = await (await context.memories()).list({ ...filter, onDiagnostic: (found) => unreadable.push(found) });
    const end = offset + MOST_LISTED;
    return {
      memories: all.slice(offset, end).map(({ slug, title, blocks, scope }) => ({
        slug,
        title,
        ...(blocks && { blocks }),
        ...(scope !== "base" && { scope }),
      })),
      ...(all.length > end && { total: all.length, next_offset: end }),
      ...(unreadable.length > 0 && { problems: `${unreadable.length} in the files. \`mem doctor\` names them.` }),
    };
  },
);

const remember = tool(
  {
    name: "remember",
    description:
      "Save one lesson, with `when` it should come back. To change a stored memory, such as making it a hard rule, give its `slug` and only what changes. When the user says that a rule has changed, save the new one with resolve: replace. Any other conflict is held for the user.",
    effect: "may-overwrite",
    input: {
      ...z.object(lesson).partial().shape,
      body: z.string().optional(),
      when,
      block: z
        .boolean()
        .optional()
        .describe("Refuse the calls that it fires on. Only when the user asks for a hard rule"),
      triggers: z.literal(false).optional().describe("Derive none from its wording, so that only search finds it"),
      slug: name.optional().describe("The slug or title of the stored memory to change"),
      episode: z.string().optional().describe("Only when mem named one"),
      agent: z.string().optional().describe("Keep it for this agent only"),
      resolve: z.enum(RESOLUTIONS).optional().describe("The user's answer to a conflict"),
      with: name.optional().describe("The slug or title that resolve is about; by default each conflict"),
      ...NOTES,
    },
  },
  async (context, { slug, episode, agent, resolve, with: memory, note, existing_note: existingNote, ...given }) => {
    const mem = await context.memories();
    const edit = {
      ...given,
      when: given.when as When | undefined,
      ...(agent !== undefined && { scope: agentScope(agent) }),
    };
    if (slug !== undefined && !resolve) return changeReply(await mem.update(slug, edit));
    if (edit.title === undefined)
      throw new MemError("invalid_argument", "Give the lesson's title, or the slug of a memory to change.");
    const saved = await mem.remember(
      { ...edit, title: edit.title },
      { episode, resolve: resolve && { action: resolve, memory: memory ?? slug, note, existingNote } },
    );
    if (episode !== undefined) return changeReply(saved);
    // `arrives` says the same as `firesOn`, and a memory on another subject asks nothing of the agent.
    const nearest = saved.nearest.filter(({ relation }) => relation !== "novel");
    return { ...(savedJson({ ...saved, nearest }) as object), fires_on: undefined };
  },
);

function changeReply({ status, slug, arrives, droppedBlocks, masked }: Saved): unknown {
  return toSnakeCase({ status, slug, arrives, ...nonEmpty({ droppedBlocks, masked }) });
}

const forget = tool(
  {
    name: "forget",
    description: "Delete a memory, when the user asks for that. Tell them if it blocked calls.",
    effect: "may-overwrite",
    input: { slug: name },
  },
  async (context, { slug: named }) => {
    const { slug, title, droppedBlocks, remaining } = await (await context.memories()).forget(named);
    return toSnakeCase({ status: "forgotten", slug, title, ...nonEmpty({ droppedBlocks, remaining }) });
  },
);

const explain = tool(
  {
    name: "explain",
    description:
      "With no arguments, say why the latest call was blocked. Otherwise say what a command, an edit or a prompt would bring up, and why.",
    effect: "reads",
    input: {
      command: z.string().optional(),
      path: z.string().optional().describe("A file to be written"),
      content: z.string().optional().describe("With path: the new text"),
      prompt: z.string().optional(),
      slug: name.optional().describe("Only this memory, by slug or title, even if it stays silent"),
      agent: z.string().optional(),
    },
  },
  async ({ mem }, { command, path, content, prompt, slug, agent }) => {
    const write = path === undefined ? undefined : { name: "write", input: { path, content } };
    const call = command === undefined ? write : { name: "shell", input: { command } };
    if (slug !== undefined && !call && prompt === undefined) {
      const { title, path: file, firesOn, blocks } = await mem.show(slug);
      return toSnakeCase({ title, path: file, firesOn, blocks });
    }
    const memories = await mem.explain({ call, prompt, memory: slug, agent });
    const nothing =
      call || prompt !== undefined
        ? "No memory comes up."
        : "No call has been blocked in this project. Give the command to try it.";
    return toSnakeCase({ memories, ...(memories.length === 0 && { note: nothing }) });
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
      slug: name,
      conversation: z.string().optional().describe("This conversation's id, if you know it"),
      work: z.string().optional().describe("The work item's id"),
      context: z.string().optional().describe("How it was used"),
    },
  },
  async (context, { slug, ...source }) =>
    recordJson(await (await context.memories()).refs.record(slug, source, { agentSession: THIS_CONVERSATION })),
);

function nonEmpty(lists: Record<string, readonly unknown[]>): object {
  return Object.fromEntries(Object.entries(lists).filter(([, { length }]) => length > 0));
}

export const MEMORY_TOOLS: readonly Tool[] = [recall, list, remember, forget, explain, record];
