import type { HookDecision, HookEvent } from "../hook-event.js";
import { adapterOf, eventNameOf, type Host, toHookEvents, toHostReply } from "../hosts/host.js";
import { defined, recordOf } from "../json-values.js";
import { type HookFault, keepFaults, toFault } from "../state/faults.js";
import { handleEvents } from "./handle-events.js";
import type { Surroundings } from "./moment.js";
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

/** Translates a host's payload, runs the loop on it, and words the reply. It never rejects. */
export async function handlePayload(
  around: Surroundings,
  program: Program,
  given: Host,
  payload: unknown,
): Promise<HookResult> {
  // Cursor also runs the hooks in Claude Code's settings, with payloads of its own.
  const host = given === "claude" && recordOf(payload).cursor_version ? "cursor" : given;
  const silence = { fired: [], reply: host === "cursor" ? {} : undefined };
  try {
    const events = host !== given && (await hasCursorHooks(around)) ? [] : toHookEvents({ host, payload });
    if (events.length === 0) return { ...silence, faults: [] };
    const abilities = adapterOf(host);
    const speaks = abilities.speaksOn.includes(eventNameOf(payload));
    const matched = asPatch(events, payload);
    const { text, block, ask, notice, memories, faults } = await handleEvents(around, program, {
      events,
      matched,
      abilities,
      speaks,
      hasTools: async () => (await program.loadParts()).hasMcpTools(around, host),
    });
    const decision = defined({ text, block, ask, notice });
    return {
      ...decision,
      fired: memories.map(({ name }) => name),
      reply: toHostReply({ host, payload, ...decision }),
      faults,
    };
  } catch (error) {
    const faults = [toFault(error)];
    await keepFaults(around.state, around.project.mainRoot, faults, around.now());
    return { ...silence, faults };
  }
}

async function hasCursorHooks({ storage }: Surroundings): Promise<boolean> {
  return new TextDecoder().decode(await storage.read(".cursor/hooks.json")).includes("--host cursor");
}

/** A spec may name `apply_patch` itself, and a patch counts as every writing tool. */
function asPatch([event]: HookEvent[], payload: unknown): HookEvent[] | undefined {
  const { tool_name, tool_input } = recordOf(payload);
  return event && tool_name === "apply_patch" ? [{ ...event, tool_name, tool_input: recordOf(tool_input) }] : undefined;
}
