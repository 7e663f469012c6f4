import type { HookDecision, HookEvent } from "../hook-event.js";
import type { HostAdapter } from "../hosts/adapter.js";
import { claimEvent, leavesToOwnHooks } from "../hosts/answer-once.js";
import { createHostContext, isEcho, noteEcho, withSkillFolders } from "../hosts/context.js";
import type { HookScope, HostDefinition } from "../hosts/contract.js";
import { adapterOf, callerOf, eventNameOf, type Host, replyTo, toHookEvents } from "../hosts/host.js";
import { defined, type Json } from "../json-values.js";
import { type HookFault, keepFaults, toFault } from "../state/faults.js";
import type { Dependencies } from "./event-context.js";
import { handleEvents } from "./handle-events.js";
import type { Program } from "./open-project.js";

/** What came of one payload. */
export interface HookResult extends HookDecision {
  /** The JSON that the host expects on standard output. `undefined` means that nothing is printed. */
  reply: Record<string, unknown> | undefined;
  /** The names of the memories in `text` or `block`. */
  fired: string[];
  /** What went wrong. It is also kept in `state`. */
  faults: HookFault[];
}

/**
 * Translates a host's payload, runs the loop on it, and words the reply. It never rejects.
 * With a `scope`, an event that reaches several of mem's hooks is handled by only one.
 */
export async function handlePayload(
  deps: Dependencies,
  program: Program,
  given: Host | HostDefinition,
  payload: unknown,
  scope?: HookScope,
): Promise<HookResult> {
  const silence: HookResult = { fired: [], reply: undefined, faults: [] };
  try {
    const host = callerOf(given, payload);
    const adapter = adapterOf(host);
    silence.reply = adapter.toReply("", {});
    const events = toHookEvents({ host, payload });
    const [first] = events;
    if (!first || (host !== given && (await leavesToOwnHooks(deps, adapter, scope)))) return silence;
    const claim = scope && (await claimEvent(deps, first, `${adapterOf(given).id} ${scope}`));
    if (claim === false || (adapter.echoesStop && (await isEcho(deps, first)))) return silence;

    const withSkills = typeof host === "string" ? program : withSkillFolders(program, host);
    const hasTools = async (): Promise<boolean> => (await program.loadHandlers()).hasMcpTools(deps, host, scope);
    // A warm handler's last good rules are tied to its own `deps`, so those are copied only when need be.
    const claiming = claim?.onSessionWrite ? { ...deps, onSessionWrite: claim.onSessionWrite } : deps;
    const result = await answer(claiming, withSkills, adapter, payload as Json, events, hasTools);
    if (result.text || result.block || result.ask || result.notice) await claim?.noteAnswered();
    if (result.text && adapter.echoesStop) await noteEcho(deps, first, result.text);
    return result;
  } catch (error) {
    const faults = [toFault(error)];
    await keepFaults(deps.state, deps.project.mainRoot, faults, deps.now());
    return { ...silence, faults };
  }
}

async function answer(
  deps: Dependencies,
  program: Program,
  adapter: HostAdapter,
  payload: Json,
  events: HookEvent[],
  hasTools: () => Promise<boolean>,
): Promise<HookResult> {
  const name = eventNameOf(adapter, payload);
  const first = events[0] as HookEvent;
  const refined = await adapter.refine?.(events, payload, createHostContext(deps, program, first, adapter));
  const { text, block, ask, notice, memories, faults } = await handleEvents(deps, program, {
    events,
    ...refined,
    abilities: adapter,
    speaks: adapter.speaksOn.includes(name),
    hasTools,
  });
  const decision = defined({ text, block, ask, notice });
  return {
    ...decision,
    fired: memories.map(({ name }) => name),
    reply: replyTo(adapter, name, first, decision),
    faults,
  };
}
