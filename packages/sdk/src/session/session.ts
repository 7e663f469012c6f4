import { MemError } from "@mem/core";
import { decodeLeniently, isRecord } from "@mem/core/internal";
import type { HookEvent, HookFault } from "@mem/hooks";
import {
  type CitedMemory,
  type DeliveredMemory,
  handleEvents,
  type LearnedLesson,
  LIBRARY_PROGRAM,
  type OverriddenBlock,
} from "@mem/hooks/internal";
import type { Workspace } from "../workspace.js";
import { fromJson, toEvents } from "./tool-calls.js";
import type { ToolCall } from "./tool-map.js";

/** Options of `session`. */
export interface SessionOptions {
  /** Names the conversation, so that another process can go on with it. Default: a new random one. */
  id?: string;
  /** The agent's own name. The memories in `memories/agents/<name>/` reach and block that agent alone. */
  agent?: string;
}

/** What mem has to say at one step of a conversation. */
export interface Advice {
  /** Text to add for the model. Empty when there is nothing to say. */
  context: string;
  /** The memories in `context`, or the one behind `block`, each with why it came. */
  memories: DeliveredMemory[];
  /** A message for the user, not the model: a block was overridden, or cannot be checked. */
  notice?: string;
  /** What went wrong. A fault never rejects a step. */
  faults: HookFault[];
}

/** A tool call that has finished. */
export interface ToolResult extends ToolCall {
  /** Text, or any JSON value. An `exitCode` or `exit_code` in it is read. */
  output?: unknown;
  /** Whether it failed, or the error that it threw. */
  error?: unknown;
}

/**
 * One conversation. It runs the same loop as the hooks.
 *
 * @example
 * ```ts
 * import { createMem } from "@mem/sdk";
 *
 * const session = createMem({ dir: "." }).session();
 * const { context } = await session.prompt("Add zod"); // pass each `context` on to the model
 *
 * const call = { name: "bash", input: { command: "npm install zod" } };
 * const { block } = await session.beforeTool(call);
 * if (!block) await session.afterTool({ ...call, output: "added 1 package" });
 *
 * await session.endTurn({ replies: ["I added zod."] });
 * ```
 */
export interface Session {
  readonly id: string;
  /** Gives the briefing. Call it again with `compacted` when the model has lost its earlier context. */
  start(options?: { compacted?: boolean }): Promise<Advice>;
  /** Gives what the user's message triggers, and up to two memories that search finds for it. It starts a turn. */
  prompt(message: string | { id?: string; text: string }): Promise<Advice>;
  /** With `block`, do not run the call, and give the model that text as its result. */
  beforeTool(call: ToolCall): Promise<Advice & { block?: string; overridden: OverriddenBlock[] }>;
  afterTool(result: ToolResult): Promise<Advice>;
  /** Counts a reference for each memory that the replies cite, once for each conversation, and says what the turn taught. */
  endTurn(turn?: { replies?: readonly string[] }): Promise<Advice & { cited: CitedMemory[]; learned: LearnedLesson[] }>;
}

const ABILITIES = {
  cap: { size: 10_000, unit: "characters" },
  noticesOn: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"],
} as const;

export function openSession(workspace: Workspace, { id = crypto.randomUUID(), agent }: SessionOptions = {}): Session {
  if (typeof id !== "string" || id.trim() === "")
    throw new MemError("invalid_argument", "A session's id must be text that is not blank.");

  async function step(events: HookEvent[], more: Partial<HookEvent> = {}, matched = events) {
    const own = (event: HookEvent): HookEvent => ({
      cwd: workspace.machine?.cwd,
      ...event,
      ...more,
      session_id: id,
      agent_type: agent,
    });
    const occurrence = { events: events.map(own), matched: matched.map(own), abilities: ABILITIES, speaks: true };
    const {
      text = "",
      memories,
      faults,
      notice,
      ...rest
    } = await handleEvents(workspace.deps, LIBRARY_PROGRAM, occurrence);
    return { advice: { context: text, memories, faults, ...(notice && { notice }) }, ...rest };
  }

  return {
    id,
    start: async ({ compacted = false } = {}) =>
      (await step([{ hook_event_name: "SessionStart", source: compacted ? "compact" : "startup" }])).advice,

    async prompt(message) {
      const prompt = typeof message === "string" ? message : message?.text;
      if (typeof prompt !== "string")
        throw new MemError("invalid_argument", 'prompt needs the message, as in { text: "Fix the build" }.');
      const prompt_id = typeof message === "string" ? undefined : message.id;
      return (await step([{ hook_event_name: "UserPromptSubmit", prompt, prompt_id }])).advice;
    },

    async beforeTool(call) {
      const { events, matched } = toEvents(workspace, "PreToolUse", call);
      const { advice, block, overridden } = await step(events, {}, matched);
      return {
        ...advice,
        faults: [...advice.faults, ...unreadable(call, matched)],
        ...(block && { block }),
        overridden,
      };
    },

    async afterTool(result) {
      const { events, matched } = toEvents(workspace, "PostToolUse", result);
      return (await step(events, outcomeOf(result), matched)).advice;
    },

    async endTurn({ replies = [] } = {}) {
      const said = [replies].flat().filter((reply) => typeof reply === "string");
      const { advice, cited, learned } = await step([
        { hook_event_name: "Stop", assistant_messages: said, last_assistant_message: said.at(-1) },
      ]);
      return { ...advice, cited, learned };
    },
  };
}

function outcomeOf({ output, error }: ToolResult): Pick<HookEvent, "tool_response" | "exit_code"> {
  const message = isRecord(error) || error instanceof Error ? error.message : error;
  const thrown = typeof message === "string" ? message : undefined;
  const parsed = fromJson(output instanceof Uint8Array ? decodeLeniently(output) : output);
  const stated = isRecord(parsed)
    ? (parsed.exitCode ?? parsed.exit_code)
    : /^(?:Error: )?Exit code:? (\d+)/.exec(String(parsed))?.[1];
  const exit_code = Number(stated) || (error ? 1 : stated === undefined && error === undefined ? undefined : 0);
  return {
    tool_response: !thrown ? parsed : output === undefined ? thrown : { output: parsed, stderr: thrown },
    exit_code,
  };
}

/** Tells the caller that a call's command or path was not found, since no block can hold on such a call. */
function unreadable({ name }: ToolCall, [event]: HookEvent[]): HookFault[] {
  const { tool_name: tool = "", tool_input: input = {} } = event ?? {};
  const lacking =
    tool === "Bash"
      ? input.command === "" && "command"
      : tool === "apply_patch"
        ? typeof input.command !== "string" && "patch"
        : /^(?:Write|Edit)$/.test(tool) && typeof input.file_path !== "string" && "path";
  const message = `No ${lacking} was found in the input of ${name}, so no trigger saw it. Map this tool with the tools option.`;
  return lacking ? [{ code: "invalid_input", message }] : [];
}
