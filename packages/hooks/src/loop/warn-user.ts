import { shortHash } from "@mem/core/internal";
import type { HookDecision, HookEvent } from "../hook-event.js";
import type { HookFault } from "../state/faults.js";
import type { Session } from "../state/session.js";
import type { EventContext } from "./event-context.js";

/** A fault that the user hears of. With `lapse` a block may not hold, and with `stale` the last good rules stand in. */
export interface Warning extends HookFault {
  kind: "config" | "lapse" | "stale";
}

const WORDING: Readonly<Record<Warning["kind"], string>> = {
  config: "mem uses a default in place of a mistake in its config. Blocks still hold.",
  lapse: "mem cannot check a rule that may block tool calls.",
  stale: "mem cannot read its rules, and goes on with those that it read last.",
};
const MOST_REMEMBERED = 50;

/**
 * Words each warning once in a conversation, together with `news`, which is told each time. Where the host has no way
 * to the user, the model is asked to pass it on, at the first event that reaches it.
 */
export async function warnUser(
  context: Pick<EventContext, "abilities" | "speaks" | "session" | "updateConversation" | "attempt">,
  event: HookEvent["hook_event_name"],
  warnings: readonly Warning[],
  news: readonly string[],
): Promise<Pick<HookDecision, "notice" | "text">> {
  const { noticesOn = [] } = context.abilities;
  const isShown = noticesOn.includes(event);
  const mayHold = !noticesOn.includes("PreToolUse");
  if (warnings.length === 0 && news.length === 0 && !mayHold) return {};
  // A host treats text sent at Stop as a new prompt, which would start another turn.
  const isHeard = isShown || (mayHold && context.speaks && !event.endsWith("Stop"));
  const unheard = ({ warned = [] }: Session): Warning[] => warnings.filter((each) => !warned.includes(keyOf(each)));
  const take = (session: Session): string[] => {
    const fresh = isHeard ? unheard(session) : [];
    const all = [
      ...fresh.map(({ kind, message }) => `${WORDING[kind]} ${message}`),
      ...(session.heldNews ?? []),
      ...news,
    ];
    session.warned = [...(session.warned ?? []), ...fresh.map(keyOf)].slice(-MOST_REMEMBERED);
    session.heldNews = isHeard ? undefined : all.slice(-MOST_REMEMBERED);
    return isHeard ? all : [];
  };
  const known = (await context.attempt(context.session)) ?? {};
  const changes = isHeard ? unheard(known).length > 0 || known.heldNews !== undefined : news.length > 0;
  const lines = changes
    ? ((await context.attempt(() => context.updateConversation(take))) ?? take({}))
    : isHeard
      ? news
      : [];
  if (lines.length === 0) return {};
  return isShown ? { notice: lines.join("\n") } : { text: `[mem] Tell the user this: ${lines.join(" ")}` };
}

/**
 * Identifies a warning, so that it is shown once. An outage's message changes with each event, so it cannot be the key.
 */
function keyOf({ kind, code, message }: Warning): string {
  return shortHash(/^(?:storage_|unreadable_file|unexpected)/.test(code) ? "outage" : `${kind} ${message}`);
}
