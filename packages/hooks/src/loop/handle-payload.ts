import { MemError } from "@mem/core/internal";
import type { HookDecision, HookEvent } from "../hook-event.js";
import { adapterOf, eventNameOf, type Host, toHookEvents, toHostReply } from "../hosts/host.js";
import { defined, type Json, recordOf } from "../json-values.js";
import { type HookFault, keepFaults, toFault } from "../state/faults.js";
import { type Session, sessionPath } from "../state/session.js";
import { readState, updateState } from "../state/state-files.js";
import { fireTriggers } from "./fire-triggers.js";
import { followSession, type UsePart } from "./follow-session.js";
import type { Moment, Surroundings } from "./moment.js";
import { type OpenProject, openProject, type Program } from "./open-project.js";

/** What came of one payload. */
export interface HookResult extends HookDecision {
  /** The JSON that the host expects on standard output. `undefined` means that nothing is printed. */
  reply: Record<string, unknown> | undefined;
  /** The names of the memories in `text` or `block`. */
  fired: string[];
  /** What went wrong. It is also kept in `state`. */
  faults: HookFault[];
}

type Outcome = HookDecision & { fired: string[] };

const SEPARATOR = "\n\n";
/** Offers and guards' warnings leave most of the cap to memories. */
const LONGEST_NOTES = 3000;

/** The whole loop for one payload. It never rejects: a fault costs only the part in which it happened. */
export async function handlePayload(
  around: Surroundings,
  program: Program,
  given: Host,
  payload: unknown,
): Promise<HookResult> {
  const faults: HookFault[] = [];
  const add = (fault: HookFault): undefined => {
    if (!faults.some(({ message }) => message === fault.message)) faults.push(fault);
  };
  const report = (error: unknown): undefined => add(toFault(error));
  // Cursor also runs the hooks in Claude Code's settings, with payloads of its own.
  const host = given === "claude" && recordOf(payload).cursor_version ? "cursor" : given;
  let outcome: Outcome = { fired: [] };
  let reply: Json | undefined = host === "cursor" ? {} : undefined;
  try {
    const events = host !== given && (await hasCursorHooks(around)) ? [] : toHookEvents({ host, payload });
    const [first] = events;
    if (first) {
      const project = await openProject(around, program, first.cwd, {
        now: around.now,
        report,
        onDiagnostic: ({ file, code, message }) => report(new MemError(code, `${file}: ${message}`)),
      });
      project.faults.forEach(add);
      const speaks = adapterOf(host).speaksOn.includes(eventNameOf(payload));
      const moment = createMoment({ ...around, host, speaks, config: project.config }, first, report);
      if (project.config.hooks.enabled) outcome = await decide(moment, project, program, events, payload as Json);
      reply = toHostReply({ host, payload, ...outcome });
    }
  } catch (error) {
    report(error);
  }
  if (faults.length > 0) await keepFaults(around.state, around.project.mainRoot, faults, around.now());
  return { ...defined(outcome), reply, faults };
}

async function hasCursorHooks({ storage }: Surroundings): Promise<boolean> {
  return new TextDecoder().decode(await storage.read(".cursor/hooks.json")).includes("--host cursor");
}

function createMoment(
  base: Omit<Moment, "session" | "updateSession" | "attempt">,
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
    attempt: (part) => part().catch(report),
  };
}

async function decide(
  moment: Moment,
  project: OpenProject,
  program: Program,
  events: HookEvent[],
  payload: Json,
): Promise<Outcome> {
  const use: UsePart = (part) => moment.attempt(async () => part(await program.loadParts()));
  const said: (HookDecision | undefined)[] = [];
  for (const event of events) {
    said.push(...((await moment.attempt(() => followSession(moment, project, event, use))) ?? []));
  }
  const block = said.find((decision) => decision?.block)?.block;
  if (block) return { block, fired: [] };

  const event = events[0] as HookEvent;
  const notes = [...new Set(said.flatMap((decision) => decision?.text || []))].join(SEPARATOR).slice(0, LONGEST_NOTES);
  // Text at the end of a turn starts another one.
  if (event.stop_hook_active) return { fired: [] };
  if (event.hook_event_name === "Stop" && moment.host === "cursor" && moment.speaks)
    return releaseHeldText(moment, notes);

  // A spec may name `apply_patch` itself, and a patch counts as every writing tool.
  const isPatch = payload.tool_name === "apply_patch";
  const calls = isPatch ? [{ ...event, tool_name: "apply_patch", tool_input: recordOf(payload.tool_input) }] : events;
  const delivery = await moment.attempt(() => fireTriggers(moment, project, calls, notes && notes + SEPARATOR));
  const fired = delivery?.delivered.map(({ name }) => name) ?? [];
  if (delivery?.block) return { block: delivery.block.reason, fired };
  const text = [delivery?.text, notes].filter(Boolean).join(SEPARATOR) || undefined;
  if (moment.speaks) return { text, fired };
  if (text && event.hook_event_name === "Stop") {
    await moment.updateSession((session) => {
      session.heldText = [session.heldText, text].filter(Boolean).join(SEPARATOR);
    });
  }
  return { fired: [] };
}

async function releaseHeldText(moment: Moment, notes: string): Promise<Outcome> {
  const { heldText } = await moment.session();
  if (heldText) await moment.updateSession((session) => Object.assign(session, { heldText: undefined }));
  return { text: [heldText, notes].filter(Boolean).join(SEPARATOR) || undefined, fired: [] };
}
