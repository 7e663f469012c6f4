import { MemError } from "@mem/core/internal";
import type { HookDecision, HookEvent } from "../hook-event.js";
import type { HostAbilities } from "../hosts/adapter.js";
import { followLearning, type LearnedLesson } from "../learning/follow-learning.js";
import { type HookFault, keepFaults, toFault } from "../state/faults.js";
import { type Session, sessionPath } from "../state/session.js";
import { readState, updateState } from "../state/state-files.js";
import { fireTriggers } from "./fire-triggers.js";
import { followSession, type Said, type UsePart } from "./follow-session.js";
import type { Moment, Surroundings } from "./moment.js";
import { type OpenProject, openProject, type Program } from "./open-project.js";
import type { CitedMemory, DeliveredMemory, OverriddenBlock } from "./told.js";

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

/** The whole loop, for hooks and SDK sessions alike. It never rejects: a fault costs only the part in which it happened. */
export async function handleEvents(
  around: Surroundings,
  program: Program,
  occurrence: Occurrence,
): Promise<LoopResult> {
  const result: LoopResult = { memories: [], overridden: [], cited: [], learned: [], faults: [] };
  const add = (fault: HookFault): undefined => {
    if (!result.faults.some(({ message }) => message === fault.message)) result.faults.push(fault);
  };
  const report = (error: unknown): undefined => add(toFault(error));
  const { events, abilities, speaks, hasTools } = occurrence;
  const first = events[0] as HookEvent;
  try {
    const project = await openProject(around, program, first.cwd, {
      now: around.now,
      root: around.project.root || undefined,
      report,
      onDiagnostic: ({ file, code, message }) => report(new MemError(code, `${file}: ${message}`)),
    });
    project.faults.forEach(add);
    const config = around.keepsNothing
      ? { ...project.config, hooks: { ...project.config.hooks, ...NO_RECORDS } }
      : project.config;
    const moment = createMoment({ ...around, abilities, speaks, hasTools, config }, first, report);
    if (project.config.hooks.enabled) {
      const use: UsePart = (part) => moment.attempt(async () => part(await program.loadParts()));
      const learning = await moment.attempt(() => followLearning(moment, project.watches ?? [], first, use));
      result.learned = learning?.learned ?? [];
      Object.assign(result, await decide(moment, project, use, occurrence, [{ text: learning?.text }]));
    }
  } catch (error) {
    report(error);
  }
  await keepFaults(around.state, around.project.mainRoot, result.faults, around.now());
  return result;
}

function createMoment(
  base: Omit<Moment, "session" | "updateSession" | "updateConversation" | "attempt">,
  event: HookEvent,
  report: (error: unknown) => undefined,
): Moment {
  const path = sessionPath(base.project.mainRoot, event);
  let session: Promise<Session> | undefined;
  return {
    ...base,
    session: () => {
      session ??= readState<Session>(base.state, path);
      return session;
    },
    updateSession: (edit) => updateState(base.state, path, edit),
    updateConversation: (edit) =>
      updateState(base.state, sessionPath(base.project.mainRoot, { session_id: event.session_id }), edit),
    attempt: (part) => part().catch(report),
  };
}

async function decide(
  moment: Moment,
  project: OpenProject,
  use: UsePart,
  { events, matched = events }: Occurrence,
  said: Said,
): Promise<Partial<LoopResult>> {
  for (const event of events)
    said.push(...((await moment.attempt(() => followSession(moment, project, event, use))) ?? []));
  const block = said.find((decision) => decision?.block)?.block;
  if (block) return { block };

  const { hook_event_name: name, stop_hook_active: mustStop } = events[0] as HookEvent;
  const cited = said.flatMap((decision) => decision?.cited ?? []);
  const notes = [...new Set(said.flatMap((decision) => decision?.text || []))].join(SEPARATOR).slice(0, LONGEST_NOTES);
  // Text at the end of a turn starts another one.
  if (mustStop) return { cited };
  if (name === "Stop" && moment.abilities.answersStopLater && moment.speaks)
    return { cited, text: await releaseHeldText(moment, notes) };

  const told = await moment.attempt(() => fireTriggers(moment, project, matched, notes && notes + SEPARATOR));
  if (told?.block) return { ...told, text: undefined, cited };
  const text = [told?.text, notes].filter(Boolean).join(SEPARATOR) || undefined;
  if (moment.speaks) return { ...told, text, cited };
  if (text && name === "Stop") {
    await moment.updateSession((session) => {
      session.heldText = [session.heldText, text].filter(Boolean).join(SEPARATOR);
    });
  }
  return { cited, overridden: told?.overridden ?? [] };
}

async function releaseHeldText(moment: Moment, notes: string): Promise<string | undefined> {
  const { heldText } = await moment.session();
  if (heldText) await moment.updateSession((session) => Object.assign(session, { heldText: undefined }));
  return [heldText, notes].filter(Boolean).join(SEPARATOR) || undefined;
}
