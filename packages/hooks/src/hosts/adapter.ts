import type { HookDecision, HookEvent } from "../hook-event.js";
import { type Json, textOf } from "../json-values.js";

/** What the loop must know of whoever it answers. */
export interface HostAbilities {
  /** The most text that arrives whole. */
  cap: { size: number; unit: "characters" | "bytes" };
  /** The host drops what is said before a tool runs, so that advice goes with the tool's result. */
  advisesAfterTool?: true;
  /** A skill that the user calls by name has an event of its own. */
  announcesSkills?: true;
  /** The reply's text comes with one event, and the chance to answer it with a later one. */
  answersStopLater?: true;
  /** The events at which the user can be shown a `notice`. Default: none. */
  noticesOn?: readonly HookEvent["hook_event_name"][];
  /** The host can ask the user before a tool call. Elsewhere an `ask` refuses the call. */
  asks?: true;
}

/** What differs between hosts while a hook runs. */
export interface HostAdapter extends HostAbilities {
  /** No events for one that we know and ignore, and `undefined` for one that we do not know. */
  toEvents(name: string, payload: Json): HookEvent[] | undefined;
  toReply(name: string, decision: HookDecision): Json | undefined;
  /** The host's events whose reply reaches the model. Text for any other must wait. */
  speaksOn: readonly string[];
}

type Common = Pick<HookEvent, "session_id" | "cwd" | "transcript_path" | "agent_id" | "agent_type">;

export function commonFields(payload: Json): Common {
  return {
    session_id: textOf(payload.session_id),
    cwd: textOf(payload.cwd),
    transcript_path: textOf(payload.transcript_path),
    agent_id: textOf(payload.agent_id),
    agent_type: textOf(payload.agent_type),
  };
}

export function additionalContext(hookEventName: string, text: string): Json {
  return { hookSpecificOutput: { hookEventName, additionalContext: text } };
}

/** Adds a message for the user to a reply, as Claude Code, Codex and Gemini spell it. */
export function withSystemMessage(reply: Json | undefined, notice: string | undefined): Json | undefined {
  return notice ? { ...reply, systemMessage: notice } : reply;
}

/** Claude Code's paths are absolute, and patterns are written for those. */
export function absolutePath(path: string, cwd: string | undefined): string {
  if (!cwd || /^(?:[/\\]|[a-z]:[/\\])/i.test(path)) return path;
  const parts = cwd.split(/[/\\]/);
  if (parts.at(-1) === "") parts.pop();
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && parts.length > 1) parts.pop();
    else if (part !== "." && part !== ".." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

export function withAbsolutePath(input: Json, cwd: string | undefined, path = input.file_path): Json {
  return typeof path === "string" ? { ...input, file_path: absolutePath(path, cwd) } : input;
}
