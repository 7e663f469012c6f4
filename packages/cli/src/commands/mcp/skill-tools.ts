import { MemError } from "@mem/core";
import { CAUSE_KINDS, STATUSES } from "@mem/core/internal/experience";
import * as z from "zod";
import { toSnakeCase } from "../../snake-case.js";
import { generate } from "../router/harness.js";
import { showHealth } from "../router/health.js";
import { correctRun, logRun } from "../router/log.js";
import { showProfile } from "../router/profile.js";
import { routeTask } from "../router/route.js";
import { change } from "../skills/changes.js";
import { type Tool, tool } from "./tool.js";

const files = z.array(z.string()).optional().describe("Paths that the task touches, from the project's root");

const route = tool(
  {
    name: "route",
    description: "Recommend the skill most likely to work for a task, with the evidence of past runs.",
    effect: "reads",
    input: { task: z.string(), files },
  },
  async (context, { task, ...options }) =>
    (await routeTask(context, task, { ...options, limit: 5, forModel: true })).json,
);

const log = tool(
  {
    name: "log",
    description:
      "Record how a skill's run went, given skill and task. With `correct`, replace the outcome of an earlier run instead.",
    effect: "adds",
    input: {
      skill: z.string().optional(),
      task: z.string().optional(),
      correct: z.string().optional().describe("The id of an earlier run"),
      outcome: z.enum(STATUSES),
      feedback: z.string().optional().describe("What the user said about the result"),
      error: z.string().optional().describe("The error that ended the run"),
      cause: z
        .object({
          kind: z.enum(CAUSE_KINDS),
          subject: z.string().optional().describe("The tool, path, port or command"),
        })
        .optional(),
      files,
      commands: z.array(z.string()).optional(),
    },
  },
  async (context, { skill, task, correct, ...given }) => {
    // An agent passes on the user's words and its own commands, which nobody has chosen to share.
    const verdict = { ...given, private: true };
    if (correct !== undefined) return (await correctRun(context, correct, verdict)).json;
    if (!skill || !task)
      throw new MemError("invalid_argument", "Give the skill and its task, or the id of a run to correct.");
    return (await logRun(context, { ...verdict, skill, task })).json;
  },
);

const reflect = tool(
  {
    name: "reflect",
    description:
      "Find the patterns in a skill's failures, with a hypothesis and a proposed diff. It does not edit the skill.",
    effect: "reads",
    input: { skill: z.string() },
  },
  async (context, { skill }) => {
    const router = await context.mem.router();
    const { changes, ...reflection } = await router.reflect(skill);
    return toSnakeCase({ ...reflection, diagnostics: router.diagnostics });
  },
);

const health = tool(
  {
    name: "health",
    description: "Which skills are used, at risk or dead. Given a skill, its profile and latest runs instead.",
    effect: "reads",
    input: { skill: z.string().optional() },
  },
  async (context, { skill }) => (await (skill ? showProfile(context, skill, 20) : showHealth(context))).json,
);

const harness = tool(
  {
    name: "harness",
    description: "Write guard scripts for a skill's repeated failures. They run only once the user has approved them.",
    effect: "may-overwrite",
    input: { skill: z.string(), dry_run: z.boolean().optional() },
  },
  async (context, { skill, dry_run: dryRun }) => {
    const { json, text } = await generate({ ...context, interactive: false }, await context.mem.guards(), skill, {
      dryRun,
    });
    return { ...(json as object), summary: text };
  },
);

const draft = tool(
  {
    name: "draft",
    description: "Give a drafted skill its steps, or say with `same_as` that it is the same task as another skill.",
    effect: "may-overwrite",
    input: {
      name: z.string(),
      description: z.string().optional().describe("What it does and when to use it"),
      steps: z.array(z.string()).optional(),
      pitfalls: z.array(z.string()).optional(),
      same_as: z.string().optional(),
    },
  },
  async (context, { name, same_as: into, ...procedure }) => {
    if ((into === undefined) === (procedure.steps === undefined))
      throw new MemError("invalid_argument", "Give either steps or same_as.");
    if (into !== undefined) return (await change(context, {}, { action: "merge", name, into })).json;
    return (await change(context, {}, { action: "describe", name, procedure })).json;
  },
);

const globalSearch = tool(
  {
    name: "global_search",
    description: "Search the notes and memories of all the user's projects. `lessons` puts feedback first.",
    effect: "reads",
    input: { query: z.string(), lessons: z.boolean().optional() },
  },
  async (context, { query, lessons }) => {
    const { withStore } = await import("../global/index.js");
    const results = await withStore(context, {}, (store) => store[lessons ? "recall" : "search"](query, { limit: 10 }));
    return toSnakeCase({ results });
  },
);

export const SKILL_TOOLS: readonly Tool[] = [route, log, reflect, health, harness, draft, globalSearch];
