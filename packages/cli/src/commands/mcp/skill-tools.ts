import { MemError } from "@mem/core";
import { CAUSE_KINDS, STATUSES } from "@mem/core/internal/experience";
import * as z from "zod";
import { toSnakeCase } from "../../snake-case.js";
import { correctRun, logRun } from "../router/log.js";
import { routeTask } from "../router/route.js";

import { type Tool, tool } from "./tool.js";

const files = z.array(z.string()).optional().describe("Paths that the task touches, from the project's root");

const route = tool(
  {
    name: "route",
    description: "Recommend the skill most likely to work for a task, with the evidence of past runs.",
    effect: "reads",
    input: { task: z.string(), files },
  },
  async (context, { task, ...options }) => (await routeTask(context, task, { ...options, limit: 5 })).json,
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

export const SKILL_TOOLS: readonly Tool[] = [route, log, reflect];
