// Every event loads this, so it imports only the hosts' adapters. definitions.ts has the rest.
import { isRecord, MemError } from "@mem/core/internal";
import type { HookDecision, HookEvent } from "../hook-event.js";
import { defined, type Json, recordOf, textOf } from "../json-values.js";
import type { HostAdapter } from "./adapter.js";
import { claudeAdapter } from "./claude/adapter.js";
import { codexAdapter } from "./codex/adapter.js";
import type { HostDefinition } from "./contract.js";
import { copilotAdapter } from "./copilot/adapter.js";
import { cursorAdapter } from "./cursor/adapter.js";
import { geminiAdapter } from "./gemini/adapter.js";
import { openCodeAdapter } from "./opencode/adapter.js";

/** The name of a coding agent that mem knows. `copilot` is both GitHub Copilot's CLI and VS Code. */
export type Host = "claude" | "codex" | "gemini" | "cursor" | "copilot" | "opencode";

const ADAPTERS: Readonly<Record<Host, HostAdapter>> = {
  claude: claudeAdapter,
  codex: codexAdapter,
  gemini: geminiAdapter,
  cursor: cursorAdapter,
  copilot: copilotAdapter,
  opencode: openCodeAdapter,
};

export const HOSTS = Object.keys(ADAPTERS) as readonly Host[];

const REQUIRED = { toEvents: "function", toReply: "function", speaksOn: "object", cap: "object", layout: "object" };

export function checkHost(host: unknown): Host | HostDefinition {
  if (HOSTS.includes(host as Host)) return host as Host;
  if (!isRecord(host)) {
    const message = `The host must be one of ${HOSTS.join(", ")}, not ${JSON.stringify(host)}.`;
    throw new MemError("invalid_argument", message);
  }
  const lacking = Object.entries(REQUIRED).flatMap(([key, type]) =>
    host[key] && typeof host[key] === type ? [] : key,
  );
  // The id goes into command lines.
  if (!/^[a-z][a-z\d-]*$/.test(textOf(host.id) ?? ""))
    lacking.unshift("an id of lower-case letters, digits and hyphens");
  if (lacking.length === 0) return host as unknown as HostDefinition;
  throw new MemError("invalid_argument", `This host's definition needs ${lacking.join(", ")}.`);
}

export function adapterOf(host: Host | HostDefinition): HostAdapter {
  const checked = checkHost(host);
  return typeof checked === "string" ? ADAPTERS[checked] : checked;
}

/** Who really sent a payload: some hosts also run the hooks in another's settings. */
export function callerOf(host: Host | HostDefinition, payload: unknown): Host | HostDefinition {
  const { id } = adapterOf(host);
  const sent = ({ borrows }: HostAdapter): boolean => borrows?.from === id && borrows.sent(recordOf(payload));
  return HOSTS.find((other) => sent(ADAPTERS[other])) ?? host;
}

/** The folder that the agent works in, if the payload says. */
export function folderOf(host: Host | HostDefinition, payload: unknown): string | undefined {
  return adapterOf(callerOf(host, payload)).folderOf?.(recordOf(payload)) ?? textOf(recordOf(payload).cwd);
}

export function eventNameOf(adapter: HostAdapter, payload: unknown): string {
  const name = isRecord(payload) ? (adapter.eventName?.(payload) ?? textOf(payload.hook_event_name)) : undefined;
  if (name !== undefined) return name;
  throw new MemError("invalid_input", "A hook payload must be a JSON object with a hook_event_name.");
}

/**
 * Translates a host's payload. A patch gives one event for each file, and an event that mem ignores gives none.
 * Throws `invalid_input` or `unknown_event`.
 */
export function toHookEvents({ host, payload }: { host: Host | HostDefinition; payload: unknown }): HookEvent[] {
  const adapter = adapterOf(host);
  const name = eventNameOf(adapter, payload);
  const events = adapter.toEvents(name, payload as Json);
  if (events) return events.map(defined);
  const message = `mem does not handle ${JSON.stringify(name.slice(0, 80))} from ${adapter.id}. Check the hook's --host, or run \`mem install\` again.`;
  throw new MemError("unknown_event", message);
}

/** The JSON that answers a payload, or `undefined` to print nothing. What the host would not deliver is left out. */
export function toHostReply(
  options: { host: Host | HostDefinition; payload: unknown } & HookDecision,
): Json | undefined {
  const adapter = adapterOf(options.host);
  const name = eventNameOf(adapter, options.payload);
  return replyTo(adapter, name, adapter.toEvents(name, options.payload as Json)?.[0], options);
}

export function replyTo(
  adapter: HostAdapter,
  name: string,
  event: HookEvent | undefined,
  { text, block, ask, notice }: HookDecision,
): Json | undefined {
  const moment = event?.hook_event_name;
  const canAsk = moment === "PreToolUse" && adapter.asks;
  const canRefuse = moment === "PreToolUse" || moment === "UserPromptExpansion";
  return adapter.toReply(name, {
    text: adapter.speaksOn.includes(name) ? text : undefined,
    block: canRefuse ? block || (canAsk ? undefined : ask) : undefined,
    ask: canAsk && !block ? ask : undefined,
    notice: moment && adapter.noticesOn?.includes(moment) ? notice : undefined,
  });
}
