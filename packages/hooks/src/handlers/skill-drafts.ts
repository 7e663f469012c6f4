import { MemError } from "@mem/core";
import { type CompletionReport, type CompletionStatus, parseDirective } from "@mem/skill-lifecycle";
import type { HookEvent } from "../hook-event.js";
import type { EventContext } from "../loop/event-context.js";
import { errorOf, maskedStart } from "../loop/steps.js";
import { plainLine } from "../plain-line.js";
import { openLifecycle } from "./open-skills.js";
import { queueRequest } from "./skill-requests.js";

/** A task's first lines say what it is. The rest is detail that would blur its likeness to others. */
const LONGEST_SUMMARY = 400;

/** Most hosts report neither a subagent's calls nor its outcome, so its transcript supplies both. */
export async function reportSubagent(
  context: EventContext,
  event: HookEvent,
  turn: readonly HookEvent[],
): Promise<void> {
  const calls = event.tool_calls ?? turn.filter(({ hook_event_name }) => hook_event_name === "PostToolUse");
  const task = event.prompt ?? turn[0]?.prompt;
  if (task === undefined) return;
  const endedInError = typeof calls !== "number" && Boolean(calls.at(-1)?.exit_code);
  const report = await openLifecycle(context).report({
    status: event.status ?? (endedInError ? "failed" : "success"),
    toolCalls:
      typeof calls === "number"
        ? calls
        : calls.map((call) => ({ name: call.tool_name || "unknown", input: call.tool_input, error: errorOf(call) })),
    summary: maskedStart(task, LONGEST_SUMMARY),
    sessionId: event.session_id,
    runId: event.agent_id && `${event.session_id}/${event.agent_id}`,
  });
  await queueRequest(context, report, typeof calls === "number" ? [] : calls);
}

/** Carries out a `#skill:` directive, and says what came of it so that the agent can tell the user. */
export async function followDirective(context: EventContext, prompt: string): Promise<string | undefined> {
  const directive = parseDirective(prompt);
  if (!directive) return undefined;
  try {
    return `[mem] ${describe(await openLifecycle(context).extractLast(directive))}`;
  } catch (error) {
    if (!MemError.is(error, "no_last_run") && !MemError.is(error, "invalid_argument")) throw error;
    return `[mem] The #skill directive made no draft. ${plainLine(error.message, 300)}`;
  }
}

/** Counts a use, if the skill is one that the lifecycle manages. */
export async function countUse(
  context: EventContext,
  name: string,
  status: CompletionStatus,
  runId: string,
): Promise<void> {
  if (!context.config.hooks.skillDrafts) return;
  const lifecycle = openLifecycle(context);
  if ((await lifecycle.candidates()).some((skill) => skill.name === name))
    await lifecycle.invoke(name, { status, runId });
}

/** Archives idle drafts and finishes what a crash cut short. Publishing again is left to `mem skills process`. */
export async function tendDrafts(context: EventContext): Promise<void> {
  const lifecycle = openLifecycle(context);
  const plan = await lifecycle.plan();
  const steps = plan.steps.filter(({ action }) => action !== "publish");
  if (steps.length > 0) await lifecycle.apply({ ...plan, steps });
}

function describe({ reason, skill }: CompletionReport): string {
  if (!skill?.needsProcedure) return reason;
  return `${reason} ${plainLine(skill.path, 200)} has no steps yet: supply them with \`mem skills describe\`.`;
}
