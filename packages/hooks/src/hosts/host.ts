import { isRecord, MemError } from "@mem/core/internal";
import type { HookDecision, HookEvent } from "../hook-event.js";
import { defined, type Json } from "../json-values.js";
import type { HostAdapter } from "./adapter.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { cursor } from "./cursor.js";
import { gemini } from "./gemini.js";

/** A coding agent whose hooks mem speaks: Claude Code, Codex, Gemini CLI or Cursor. */
export type Host = "claude" | "codex" | "gemini" | "cursor";

export const HOSTS: readonly Host[] = ["claude", "codex", "gemini", "cursor"];

const ADAPTERS: Readonly<Record<Host, HostAdapter>> = { claude, codex, gemini, cursor };

export function checkHost(host: unknown): Host {
  if (HOSTS.includes(host as Host)) return host as Host;
  throw new MemError("invalid_argument", `The host must be one of ${HOSTS.join(", ")}, not ${JSON.stringify(host)}.`);
}

export function adapterOf(host: Host): HostAdapter {
  return ADAPTERS[checkHost(host)];
}

export function eventNameOf(payload: unknown): string {
  if (isRecord(payload) && typeof payload.hook_event_name === "string") return payload.hook_event_name;
  throw new MemError("invalid_input", "A hook payload must be a JSON object with a hook_event_name.");
}

/**
 * Translates a host's payload. A patch gives one event for each file, and an event that mem ignores gives none.
 * Throws `invalid_input` or `unknown_event`.
 */
export function toHookEvents({ host, payload }: { host: Host; payload: unknown }): HookEvent[] {
  const name = eventNameOf(payload);
  const events = adapterOf(host).toEvents(name, payload as Json);
  if (events) return events.map(defined);
  const message = `mem does not handle ${JSON.stringify(name.slice(0, 80))} from ${host}. Check the hook's --host, or run \`mem install\` again.`;
  throw new MemError("unknown_event", message);
}

/** The JSON that answers a payload, or `undefined` to print nothing. What the host would not deliver is left out. */
export function toHostReply(options: { host: Host; payload: unknown } & HookDecision): Json | undefined {
  const adapter = adapterOf(options.host);
  const name = eventNameOf(options.payload);
  const event = adapter.toEvents(name, options.payload as Json)?.[0]?.hook_event_name;
  const isCall = /^(?:[Pp]reToolUse|BeforeTool)$/.test(name);
  const canAsk = isCall && adapter.asks;
  const block =
    isCall || name === "UserPromptExpansion" ? options.block || (canAsk ? undefined : options.ask) : undefined;
  return adapter.toReply(name, {
    text: adapter.speaksOn.includes(name) ? options.text : undefined,
    block,
    ask: canAsk && !block ? options.ask : undefined,
    notice: event && adapter.noticesOn?.includes(event) ? options.notice : undefined,
  });
}
