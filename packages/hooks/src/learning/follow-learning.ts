import { shortHash } from "@mem/core/internal";
import { type History, readCorrection } from "@mem/learn";
import {
  episodeName,
  followCall,
  isEdit,
  mayAffectLearning,
  noteEdit,
  shellCallOf,
  type Watch,
} from "@mem/learn/internal";
import { parseShell } from "@mem/triggers/internal";
import type { HookEvent } from "../hook-event.js";
import { recordOf } from "../json-values.js";
import type { EventContext } from "../loop/event-context.js";
import type { UseHandler } from "../loop/handlers.js";
import type { LearnedLesson, Learning, Session } from "../state/session.js";
import { learnMode } from "./settings.js";

interface Outcome {
  text?: string;
  learned?: LearnedLesson[];
}

const MOST = { asks: 2, pending: 50 };

/** Learns from one event. The heavy half is loaded only when a fix or a correction was found, or a turn ends with news. */
export async function followLearning(
  context: EventContext,
  watches: readonly Watch[],
  event: HookEvent,
  use: UseHandler,
): Promise<Outcome | undefined> {
  if (learnMode(context) === "off") return undefined;
  switch (event.hook_event_name) {
    case "PostToolUse":
      return afterTool(context, watches, event, use);
    case "UserPromptSubmit":
      return onPrompt(context, event, use);
    case "Stop":
    case "SubagentStop":
    case "SessionEnd":
      return onEnd(context, use);
    default:
      return undefined;
  }
}

async function afterTool(
  context: EventContext,
  watches: readonly Watch[],
  event: HookEvent,
  use: UseHandler,
): Promise<Outcome> {
  const { tool_name: name = "", tool_input: input = {}, tool_response: response, exit_code } = event;
  if (isEdit(name)) {
    const isNews = !exit_code && (await context.session()).learning?.open?.some(({ edited }) => !edited);
    if (isNews) await context.updateSession((session) => noteEdit(learningOf(session)));
    return {};
  }
  const { interrupted, backgroundTaskId } = recordOf(response);
  if (typeof input.command !== "string" || interrupted || backgroundTaskId) return {};
  const sighting = sightingOf(context, event, event.tool_use_id);
  const call = shellCallOf({ name, input, output: outputOf(response), error: Boolean(exit_code) }, sighting);
  if (!call || !mayAffectLearning((await context.session()).learning ?? {}, call, watches)) return {};

  const mended = await context.updateSession((session) => {
    const learning = learningOf(session);
    const { episodes, passes } = followCall(learning, call, watches, parseShell);
    if (episodes.length + passes.length > 0) addPending(learning, { episodes, passes });
    return episodes.findLast(({ fix, worked, error }) => fix || (worked && error.namesCause));
  });
  if (!mended) return {};
  const episode = episodeName(mended);
  const request = `mem: this call got round a failure. If its cause will last, call mem's remember tool along with your next call, with episode "${episode}", a one-line title giving the general fix, and a when that fits the failed call only. If not, ignore this.`;
  return { text: await keepAndAsk(context, use, episode, request) };
}

async function onPrompt(context: EventContext, event: HookEvent, use: UseHandler): Promise<Outcome> {
  // In a subagent, the prompt is another agent's order.
  const correction = event.agent_id ? undefined : readCorrection(event.prompt ?? "");
  if (!correction) {
    // An interrupted turn had no Stop.
    if ((await context.session()).learning?.pending) await keep(context, use);
    return {};
  }
  const said = { ...correction, ...sightingOf(context, event, event.prompt_id) };
  await context.updateSession((session) => addPending(learningOf(session), { corrections: [said] }));
  const episode = episodeName(said);
  const request = `mem: this message may hold a lasting rule. If it does, call mem's remember tool along with your next call, with episode "${episode}", the rule as a one-line title, and a when that names its moment. If it is only for this task, ignore this.`;
  return { text: await keepAndAsk(context, use, episode, request) };
}

async function onEnd(context: EventContext, use: UseHandler): Promise<Outcome> {
  const { pending, learned } = (await context.session()).learning ?? {};
  if (!pending && !learned) return {};
  if (pending) await keep(context, use);
  return context.updateSession((session) => {
    const learning = learningOf(session);
    const all = learning.learned;
    learning.learned = undefined;
    return { learned: all };
  });
}

/** Moves what is pending into the history. Gives the names of the episodes that an agent could still usefully word. */
async function keep(context: EventContext, use: UseHandler): Promise<string[]> {
  const pending = await context.updateSession((session) => {
    const taken = session.learning?.pending;
    learningOf(session).pending = undefined;
    return taken;
  });
  const kept = pending && (await use((handlers) => handlers.keepFindings(context, pending)));
  if (kept?.learned.length) {
    await context.updateSession((session) => {
      const all = [...(session.learning?.learned ?? []), ...kept.learned];
      learningOf(session).learned = [...new Map(all.map((lesson) => [lesson.slug, lesson])).values()];
    });
  }
  return kept?.unworded ?? [];
}

/**
 * Saves the findings, and may ask the agent to word them. That request rides on a result or a prompt, and costs no
 * turn.
 */
async function keepAndAsk(
  context: EventContext,
  use: UseHandler,
  episode: string,
  request: string,
): Promise<string | undefined> {
  const unworded = await keep(context, use);
  if (!context.speaks || !unworded.includes(episode) || !(await context.hasTools?.())) return undefined;
  return context.updateConversation((session) => {
    const learning = learningOf(session);
    if ((learning.asked ?? 0) >= MOST.asks) return undefined;
    learning.asked = (learning.asked ?? 0) + 1;
    return request;
  });
}

function learningOf(session: Session): Learning {
  session.learning ??= {};
  return session.learning;
}

function addPending(learning: Learning, { episodes = [], corrections = [], passes = [] }: Partial<History>): void {
  const { pending = {} } = learning;
  learning.pending = {
    episodes: [...(pending.episodes ?? []), ...episodes].slice(-MOST.pending),
    corrections: [...(pending.corrections ?? []), ...corrections].slice(-MOST.pending),
    passes: [...(pending.passes ?? []), ...passes].slice(-MOST.pending),
  };
}

function sightingOf(
  { now }: EventContext,
  event: HookEvent,
  id?: string,
): { conversation: string; id: string; at: string } {
  const at = now().toISOString();
  const subject = event.prompt ?? event.tool_input?.command;
  return { conversation: event.session_id || "unknown", id: id ?? shortHash(`${at}\n${subject}`), at };
}

function outputOf(response: unknown): string {
  if (typeof response === "string") return response;
  const texts = Object.values(recordOf(response)).filter((value) => typeof value === "string" && value !== "");
  return texts.join("\n");
}
