import { type Delivery, type Match, planDelivery } from "@mem/triggers";
import type { HookDecision, HookEvent } from "../hook-event.js";
import { textOf } from "../json-values.js";
import { addActivity } from "../state/activity.js";
import { type Session, sessionPath } from "../state/session.js";
import { updateState } from "../state/state-files.js";
import { describeOutdated } from "./basis.js";
import type { EventContext } from "./event-context.js";
import type { OpenProject } from "./open-project.js";
import { describeOverride, settleOverrides, toOverridden } from "./overrides.js";
import { maskedStart } from "./steps.js";
import type { StoredRule } from "./stored-rule.js";
import { type DeliveredMemory, type Found, type OverriddenBlock, toDelivered } from "./told.js";
import { wordDelivery } from "./word-delivery.js";

/** How many matches are checked for being outdated: more than fit in a reply. */
const MOST_CHECKED = 100;

interface TriggerDecision extends HookDecision {
  memories: DeliveredMemory[];
  overridden: OverriddenBlock[];
  /** What the user is told. */
  news: string[];
}

/** The session's project, and the others whose blocks hold for this call. */
export type JudgingProject = OpenProject & { neighbours: readonly OpenProject[] };

/** Matches one payload's events and decides what the model is told. `others` is the text that goes out with it. */
export async function fireTriggers(
  context: EventContext,
  project: JudgingProject,
  events: readonly HookEvent[],
  others: string,
): Promise<TriggerDecision | undefined> {
  const name = events[0]?.hook_event_name;
  const { matches: all, ask } = await settleOverrides(context, matchAll(context, project, events));
  // Stop text is held for a later event if need be. Other advice that cannot be heard now stays due.
  const found: Found[] = context.speaks || name === "Stop" ? all : all.filter(({ enforce }) => enforce === "block");
  const blocks = found.some(({ enforce }) => enforce === "block");
  const overrides = blocks || name !== "PreToolUse" ? [] : all.filter(({ matched }) => matched.overrideReason);
  if (project.awaitsTools && !blocks) await context.attempt(() => armStopMemories(context, project, events));
  if (name === "UserPromptSubmit" && context.speaks) {
    const searched = (await context.attempt(() => search(context, project, events[0] as HookEvent))) ?? [];
    found.push(...searched.filter(({ memory }) => !found.some((match) => match.memory.path === memory.path)));
  }
  if (found.length === 0 && overrides.length === 0) return undefined;
  for (const match of found.slice(0, MOST_CHECKED)) {
    const { basis }: StoredRule = match.memory;
    if (basis) match.outdated = await describeOutdated(context, basis);
  }

  const tell = (session: Session): TriggerDecision => {
    const delivery = wordDelivery(context, found, session, others);
    const told = toTold(delivery, found, overrides);
    if (ask && !told.block) Object.assign(told, { ask, news: [] });
    count(session, told, overrides, +context.now());
    return told;
  };
  const counted = await context.attempt(() => context.updateSession(tell));
  // Without a ledger a block must still hold and advice may repeat, but text at a Stop could loop.
  return counted ?? (name === "Stop" ? undefined : tell({}));
}

async function search(
  { config, cache, now }: EventContext,
  { matcher, search: place }: OpenProject,
  event: HookEvent,
): Promise<Found[]> {
  if (config.hooks.search === false || matcher.count === 0) return [];
  // Imported here, so that tool events never load the word lists.
  const { cachedIndex, searchMemories } = await import("./search-prompt.js");
  return searchMemories(matcher, event, now, place && (await cachedIndex(matcher, cache, place)));
}

function matchAll({ abilities, config }: EventContext, project: JudgingProject, events: readonly HookEvent[]): Match[] {
  const strongest = new Map<string, Match>();
  for (const event of events) {
    const mayBlock = config.hooks.blocking && event.hook_event_name === "PreToolUse";
    const own = formsOf(event, abilities.advisesAfterTool).flatMap((form) => project.matcher.match(form));
    const others = project.neighbours
      .flatMap(({ matcher }) => matcher.match(event))
      .filter(({ enforce, matched }) => enforce === "block" || matched.overrideReason);
    for (const found of [...own, ...others]) {
      const mayRefuse = mayBlock || others.includes(found);
      const { overrideReason, ...matched } = found.matched;
      const isBlock = found.enforce === "block" || overrideReason !== undefined;
      const match: Match = isBlock && !mayRefuse ? { ...found, matched, enforce: "advise" } : found;
      const earlier = strongest.get(match.memory.path);
      if (!earlier || match.enforce === "block" || (match.matched.overrideReason && earlier.enforce !== "block"))
        strongest.set(match.memory.path, match);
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
  if (isDelegation)
    forms.push({
      hook_event_name: "UserPromptSubmit",
      agent_type: event.agent_type,
      prompt: textOf(event.tool_input?.prompt),
    });
  return forms;
}

/** A subagent's calls count too: it is the conversation's own Stop that follows them up. */
async function armStopMemories(
  { state, project }: EventContext,
  { matcher }: OpenProject,
  events: readonly HookEvent[],
): Promise<void> {
  const armed = events.flatMap((event) => matcher.armed(event));
  if (armed.length === 0) return;
  await updateState<Session>(state, sessionPath(project.mainRoot, { session_id: events[0]?.session_id }), (session) => {
    session.stopLedger = planDelivery({ matches: [], armed, ledger: session.stopLedger }).ledger;
  });
}

function toTold(
  { text, block, delivered }: Delivery,
  found: readonly Found[],
  overrides: readonly Match[],
): TriggerDecision {
  const byRule = new Map(found.map((match) => [match.memory, match]));
  const overridden = overrides.map(toOverridden);
  return {
    text,
    block: block?.reason,
    memories: delivered.map(({ memory, form }) => toDelivered(byRule.get(memory) as Found, form)),
    overridden,
    news: overridden.map(describeOverride),
  };
}

function count(
  session: Session,
  { memories, overridden, block }: TriggerDecision,
  overrides: readonly Match[],
  at: number,
): void {
  const zero = { fired: 0, blocked: 0, overridden: 0, lastAt: at };
  const [blocker] = block ? memories : [];
  addActivity(session, {
    triggers: [
      ...memories.map(({ name }) => ({ ...zero, name, [block ? "blocked" : "fired"]: 1 })),
      ...overrides.map(({ name }) => ({ ...zero, name, overridden: 1 })),
    ],
    overrides: overrides.map(({ name }, i) => ({ name, reason: overridden[i]?.reason ?? "", at })),
    lastBlock: blocker && { slug: blocker.slug, title: blocker.title, why: maskedStart(blocker.why), at },
  });
}
