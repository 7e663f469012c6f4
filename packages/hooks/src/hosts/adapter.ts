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
  /** The folders whose skills the host lists to the model with their descriptions. Default: none. */
  describesSkillsIn?: readonly string[];
  /** The reply's text comes with one event, and the chance to answer it with a later one. */
  answersStopLater?: true;
  /** The events at which the user can be shown a `notice`. Default: none. */
  noticesOn?: readonly HookEvent["hook_event_name"][];
  /** The host can ask the user before a tool call. Elsewhere an `ask` refuses the call. */
  asks?: true;
}

/** The part of a host that runs on every event. It must load no parser. */
export interface HostAdapter extends HostAbilities {
  /** The name after `--host`, in lower-case letters, digits and hyphens. */
  id: string;
  /** Claude Code's name for each of the host's tools that has another. */
  tools: Readonly<Record<string, string>>;
  /** The name of a payload's event. Default: its `hook_event_name`. */
  eventName?(payload: Json): string | undefined;
  /** The folder that the agent works in. Default: the payload's `cwd`. */
  folderOf?(payload: Json): string | undefined;
  /** No events for one that we know and ignore, and `undefined` for one that we do not know. */
  toEvents(name: string, payload: Json): HookEvent[] | undefined;
  /** Adds what the payload leaves out. `matched` is what triggers are matched against, if that is not `events`. */
  refine?(events: HookEvent[], payload: Json, context: HostContext): Promise<RefinedEvents>;
  /** `decision` holds only what the host's abilities allow at this event. */
  toReply(name: string, decision: HookDecision): Json | undefined;
  /** The host's events whose reply reaches the model. Text for any other must wait. */
  speaksOn: readonly string[];
  /** Text at the end of a turn comes back as if the user had typed it. */
  echoesStop?: true;
  /** For a host that also runs another's hooks: whose, how to tell its payloads, and where its own hooks are. */
  borrows?: { from: string; sent(payload: Json): boolean; ownHooksFile: string; ownLocalHooksFile?: string };
}

/** What `refine` returns. */
export interface RefinedEvents {
  events: HookEvent[];
  matched?: HookEvent[];
}

/** What `refine` can look up. */
export interface HostContext {
  /** A file of the project, by an absolute or a root-relative path, or of the home folder, by `~/`. */
  readFile(path: string): Promise<string | undefined>;
  /** The agent's last message in a transcript. A host that writes it late gets up to a second to add the `awaited` text. */
  lastReply(transcriptPath: string | undefined, awaited?: string): Promise<string | undefined>;
  /** Keeps a small JSON value for a later event of this conversation. Only the latest few are kept. */
  keep(key: string, value: unknown): Promise<void>;
  kept(key: string): Promise<unknown>;
}

const MOST_WORDS = 8;

type CommonFields = Pick<HookEvent, "session_id" | "cwd" | "transcript_path" | "agent_id" | "agent_type">;

export function commonFields(payload: Json): CommonFields {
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

export function toolName(tools: HostAdapter["tools"], name: string): string {
  return Object.hasOwn(tools, name) ? (tools[name] as string) : name;
}

/** The result of a command that was stopped or left running, as Claude Code gives it: neither a success nor a failure. */
export function unfinished(stdout: string): Pick<HookEvent, "tool_response" | "exit_code"> {
  return { tool_response: { stdout, interrupted: true }, exit_code: undefined };
}

/**
 * One call for each way to split `server_tool` at `separator`, since the host does not say where the server's name
 * ends.
 */
export function asMcpCalls(event: HookEvent, joined: string, separator: string): HookEvent[] {
  const words = joined.split(separator);
  return words.slice(1, MOST_WORDS).map((_, i) => ({
    ...event,
    tool_name: `mcp__${words.slice(0, i + 1).join(separator)}__${words.slice(i + 1).join(separator)}`,
  }));
}
