import type { Config } from "@mem/core";
import { type Delivery, type Match, planDelivery, type TriggerMemory } from "@mem/triggers";
import type { HookEvent } from "../hook-event.js";
import { adapterOf } from "../hosts/host.js";
import { textOf } from "../json-values.js";
import { addActivity } from "../state/activity.js";
import { type Session, sessionPath } from "../state/session.js";
import { updateState } from "../state/state-files.js";
import type { Moment } from "./moment.js";
import type { OpenProject } from "./open-project.js";
import { maskedStart } from "./steps.js";

/** Matches one payload's events and decides what the model is told. `others` is the text that goes out with it. */
export async function fireTriggers(
  moment: Moment,
  project: OpenProject,
  events: readonly HookEvent[],
  others: string,
): Promise<Delivery | undefined> {
  const isStop = events[0]?.hook_event_name === "Stop";
  const all = matchAll(moment, project, events);
  // Stop text is held for a later event if need be. Other advice that cannot be heard now stays due.
  const matches = moment.speaks || isStop ? all : all.filter(({ enforce }) => enforce === "block");
  const blocks = matches.some(({ enforce }) => enforce === "block");
  const overrides =
    blocks || events[0]?.hook_event_name !== "PreToolUse" ? [] : all.filter(({ matched }) => matched.overrideReason);
  if (project.awaitsTools && !blocks) await moment.attempt(() => armStopMemories(moment, project, events));
  if (matches.length === 0 && overrides.length === 0) return undefined;

  const key = isStop ? "stopLedger" : "ledger";
  const counted = await moment.attempt(() =>
    moment.updateSession((session) => {
      const delivery = planWithinCap(moment, matches, session[key], others);
      session[key] = delivery.ledger;
      count(session, delivery, overrides, +moment.now());
      return delivery;
    }),
  );
  // Without a ledger a block must still hold and advice may repeat, but text at a Stop could loop.
  return counted ?? (isStop ? undefined : planWithinCap(moment, matches, undefined, others));
}

function matchAll({ host, config }: Moment, { matcher }: OpenProject, events: readonly HookEvent[]): Match[] {
  const strongest = new Map<string, Match>();
  for (const event of events) {
    const mayBlock = config.hooks.blocking && event.hook_event_name === "PreToolUse";
    for (const found of formsOf(event, adapterOf(host).advisesAfterTool).flatMap((form) => matcher.match(form))) {
      const match: Match = found.enforce === "block" && !mayBlock ? { ...found, enforce: "advise" } : found;
      if (!strongest.has(match.memory.path) || match.enforce === "block") strongest.set(match.memory.path, match);
    }
  }
  return [...strongest.values()];
}

function formsOf(event: HookEvent, advisesAfterTool = false): HookEvent[] {
  // A subagent starts with an empty context, as a session does.
  if (event.hook_event_name === "SubagentStart") return [{ ...event, hook_event_name: "SessionStart" }];
  const forms = [event];
  if (advisesAfterTool && event.hook_event_name === "PostToolUse")
    forms.unshift({ ...event, hook_event_name: "PreToolUse" });
  // The task given to a subagent is a prompt too.
  const isDelegation = forms[0]?.hook_event_name === "PreToolUse" && /^(?:Agent|Task)$/.test(event.tool_name ?? "");
  if (isDelegation) forms.push({ hook_event_name: "UserPromptSubmit", prompt: textOf(event.tool_input?.prompt) });
  return forms;
}

/** A subagent's calls count too: it is the conversation's own Stop that follows them up. */
async function armStopMemories(
  { state, project }: Moment,
  { matcher }: OpenProject,
  events: readonly HookEvent[],
): Promise<void> {
  const armed = events.flatMap((event) => matcher.armed(event));
  if (armed.length === 0) return;
  await updateState<Session>(state, sessionPath(project.mainRoot, { session_id: events[0]?.session_id }), (session) => {
    session.stopLedger = planDelivery({ matches: [], armed, ledger: session.stopLedger }).ledger;
  });
}

function planWithinCap(
  { host, config }: Moment,
  matches: Match[],
  ledger: Session["ledger"],
  others: string,
): Delivery {
  const { size, unit } = adapterOf(host).cap;
  const sizeOf = (text: string): number => (unit === "bytes" ? new TextEncoder().encode(text).length : text.length);
  const room = Math.max(0, size - sizeOf(others));
  for (let budget = room; ; ) {
    const delivery = planDelivery({ matches, ledger, budget, footer: (memory) => citationHint(config, memory) });
    const text = delivery.block?.reason ?? delivery.text;
    if (sizeOf(text) <= room || budget === 0) return delivery;
    // The plan counts characters, and these take more than a byte each.
    budget = Math.floor((Math.min(budget, text.length) * room) / sizeOf(text));
  }
}

/** Only `*.memory.md` files have a title to cite and a tracker to count in. */
function citationHint({ hooks, cruxMemories }: Config, { title }: TriggerMemory): string | undefined {
  const { enabled, indicateInOutput, indicatorFormat } = cruxMemories.referenceTracking;
  if (!title || !hooks.citations || !enabled || !indicateInOutput) return undefined;
  return `If this shapes your work, cite it in your reply as ${indicatorFormat.split("{title}").join(title)}`;
}

function count(session: Session, { delivered, block }: Delivery, overrides: readonly Match[], at: number): void {
  const zero = { fired: 0, blocked: 0, overridden: 0, lastAt: at };
  addActivity(session, {
    triggers: [
      ...delivered.map(({ name }) => ({ ...zero, name, [block ? "blocked" : "fired"]: 1 })),
      ...overrides.map(({ name }) => ({ ...zero, name, overridden: 1 })),
    ],
    overrides: overrides.map(({ name, matched }) => ({ name, reason: maskedStart(matched.overrideReason ?? ""), at })),
  });
}
