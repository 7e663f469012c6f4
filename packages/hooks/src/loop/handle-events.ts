import { defuse } from "@mem/triggers/internal";
import type { HookDecision, HookEvent } from "../hook-event.js";
import type { HostAbilities } from "../hosts/adapter.js";
import { followLearning } from "../learning/follow-learning.js";
import { type HookFault, keepFaults, toFault } from "../state/faults.js";
import { type LearnedLesson, type Session, sessionPath } from "../state/session.js";
import { readState, updateState } from "../state/state-files.js";
import { verdictOf } from "./block-policies.js";
import type { Dependencies, EventContext } from "./event-context.js";
import { fireTriggers, type JudgingProject } from "./fire-triggers.js";
import { followSession, type HandlerDecisions } from "./follow-session.js";
import type { UseHandler } from "./handlers.js";
import { foldersOf, openNeighbours } from "./neighbours.js";
import { openProject, type Program } from "./open-project.js";
import type { CitedMemory, DeliveredMemory, OverriddenBlock } from "./told.js";
import { type Warning, warnUser } from "./warn-user.js";

/** One thing that happened in a conversation, in the loop's own terms. */
export interface Occurrence {
  /** At least one. A patch has one for each file. */
  events: HookEvent[];
  /** What triggers are matched against. Default: `events`. */
  matched?: HookEvent[];
  abilities: HostAbilities;
  /** Whether the answer reaches the model. */
  speaks: boolean;
  /** Whether the agent has mem's MCP tools. Default: it has not. */
  hasTools?(): Promise<boolean>;
}

export interface LoopResult extends HookDecision {
  memories: DeliveredMemory[];
  overridden: OverriddenBlock[];
  cited: CitedMemory[];
  learned: LearnedLesson[];
  faults: HookFault[];
}

const NO_RECORDS = { citations: false, skillRuns: false, skillDrafts: false };
const SEPARATOR = "\n\n";
/** Offers and guards' warnings leave most of the cap to memories. */
const LONGEST_NOTES = 3000;

/** The whole loop, for hooks and SDK sessions alike. It never rejects: a fault costs only the step in which it happened. */
export async function handleEvents(deps: Dependencies, program: Program, occurrence: Occurrence): Promise<LoopResult> {
  const result: LoopResult = { memories: [], overridden: [], cited: [], learned: [], faults: [] };
  const add = (fault: HookFault): undefined => {
    if (!result.faults.some(({ message }) => message === fault.message)) result.faults.push(fault);
  };
  const report = (error: unknown): undefined => add(toFault(error));
  const warnings: Warning[] = [];
  const lapse = (error: unknown): undefined => {
    warnings.push({ ...toFault(error), kind: "lapse" });
    return report(error);
  };
  const { events, abilities, speaks, hasTools } = occurrence;
  const first = events[0] as HookEvent;
  const isCall = first.hook_event_name === "PreToolUse";
  const mayRefuse = isCall || first.hook_event_name === "UserPromptExpansion";
  const base = createMoment({ ...deps, abilities, speaks, hasTools }, first, report, mayRefuse ? lapse : report);
  const news: string[] = [];
  try {
    const project = await openProject(deps, program, foldersOf(deps, events), report);
    project.faults.forEach(add);
    const { hooks } = project.config;
    const recordsNothing = deps.keepsNothing || deps.leavesProjectAlone;
    const config = recordsNothing ? { ...project.config, hooks: { ...hooks, ...NO_RECORDS } } : project.config;
    const context: EventContext = { ...base, config };
    if (hooks.enabled) {
      warnings.push(...project.warnings);
      const use: UseHandler = (handler, attempt = context.attempt) =>
        attempt(async () => handler(await program.loadHandlers()));
      const learning = await context.attempt(() => followLearning(context, project.watches ?? [], first, use));
      result.learned = learning?.learned ?? [];
      const others = isCall ? await context.attemptBlock(() => openNeighbours(deps, program, events, report)) : [];
      for (const other of others ?? []) warnings.push(...other.warnings);
      const opened = { ...project, neighbours: others ?? [] };
      const { news: said = [], ...decision } = await decide(context, opened, use, occurrence, [
        { text: learning?.text },
      ]);
      Object.assign(result, decision);
      news.push(...said);
    }
  } catch (error) {
    lapse(error);
  }
  if (isCall && !result.block) await refuseUnchecked(deps, warnings, result);
  const { notice, text } = await warnUser(base, first.hook_event_name, warnings, result.block ? [] : news);
  if (notice) result.notice = notice;
  if (text)
    result[result.block ? "block" : "text"] = [result.block ?? result.text, text].filter(Boolean).join(SEPARATOR);
  await keepFaults(deps.state, deps.project.mainRoot, result.faults, deps.now());
  return result;
}

async function refuseUnchecked(
  { onFault }: Dependencies,
  warnings: readonly Warning[],
  result: LoopResult,
): Promise<void> {
  for (const { code, message } of onFault ? warnings.filter(({ kind }) => kind !== "config") : []) {
    if ((await verdictOf(onFault, { code, message })) !== "block") continue;
    const block = `This call was refused, because mem cannot check its rules now: ${defuse(message)} Try again later, or ask the user.`;
    Object.assign(result, { block, text: undefined, ask: undefined, memories: [], overridden: [] });
    return;
  }
}

function createMoment(
  base: Dependencies & Pick<EventContext, "abilities" | "speaks" | "hasTools">,
  event: HookEvent,
  report: (error: unknown) => undefined,
  lapse: (error: unknown) => undefined,
): Omit<EventContext, "config"> {
  const path = sessionPath(base.project.mainRoot, event);
  let session: Promise<Session> | undefined;
  return {
    ...base,
    session: () => {
      session ??= readState<Session>(base.state, path);
      return session;
    },
    updateSession: (edit) =>
      updateState(base.state, path, (file: Session) => {
        if (!event.agent_id) base.onSessionWrite?.(file);
        return edit(file);
      }),
    updateConversation: (edit) =>
      updateState(base.state, sessionPath(base.project.mainRoot, { session_id: event.session_id }), edit),
    attempt: (handler) => handler().catch(report),
    attemptBlock: (handler) => handler().catch(lapse),
  };
}

async function decide(
  context: EventContext,
  project: JudgingProject,
  use: UseHandler,
  { events, matched = events }: Occurrence,
  said: HandlerDecisions,
): Promise<Partial<LoopResult> & { news?: string[] }> {
  for (const event of events)
    said.push(...((await context.attempt(() => followSession(context, project, event, use))) ?? []));
  const block = said.find((decision) => decision?.block)?.block;
  if (block) return { block };

  const { hook_event_name: name, stop_hook_active: mustStop } = events[0] as HookEvent;
  const cited = said.flatMap((decision) => decision?.cited ?? []);
  const heard = said.flatMap((decision) => decision?.notice ?? []);
  const notes = [...new Set(said.flatMap((decision) => decision?.text || []))].join(SEPARATOR).slice(0, LONGEST_NOTES);
  // A host treats text sent at Stop as a new prompt, which would start another turn.
  if (mustStop) return { cited, news: heard };
  if (name === "Stop" && context.abilities.answersStopLater && context.speaks)
    return { cited, news: heard, text: await releaseHeldText(context, notes) };

  const told = await context.attemptBlock(() => fireTriggers(context, project, matched, notes && notes + SEPARATOR));
  if (told?.block) return { ...told, text: undefined, cited };
  const news = [...heard, ...(told?.news ?? [])];
  const text = [told?.text, notes].filter(Boolean).join(SEPARATOR) || undefined;
  if (context.speaks) return { ...told, text, cited, news };
  if (text && name === "Stop") {
    await context.updateSession((session) => {
      session.heldText = [session.heldText, text].filter(Boolean).join(SEPARATOR);
    });
  }
  return { cited, news, ask: told?.ask, overridden: told?.overridden ?? [] };
}

async function releaseHeldText(context: EventContext, notes: string): Promise<string | undefined> {
  const { heldText } = await context.session();
  if (heldText) await context.updateSession((session) => Object.assign(session, { heldText: undefined }));
  return [heldText, notes].filter(Boolean).join(SEPARATOR) || undefined;
}
