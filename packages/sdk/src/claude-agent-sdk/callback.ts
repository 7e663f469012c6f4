import { createReadStream, statSync } from "node:fs";
import { messageOf } from "@mem/core/internal";
import { type Dependencies, handlePayload, LIBRARY_PROGRAM } from "@mem/hooks/internal";
import { toEvents } from "../session/tool-calls.js";
import type { Workspace } from "../workspace.js";

type Payload = Record<string, unknown>;

export const EVENTS: readonly string[] = [
  "SessionStart",
  "UserPromptSubmit",
  "UserPromptExpansion",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "SubagentStart",
  "SubagentStop",
  "Stop",
  "SessionEnd",
];

/** Only the latest turn is searched for citations. */
const TAIL_BYTES = 4 * 1024 * 1024;

/** A server calls `withMemory` for each query, and the loop keeps its last good rules with these objects. */
const dependencies = new WeakMap<Workspace, Dependencies>();

/** A callback gets what a command hook reads, and answers what that prints. So it runs the loop as Claude Code's hook does. */
export function createCallback(
  workspace: Workspace,
  agent: string | undefined,
): (payload: Payload) => Promise<Payload> {
  const deps = dependencies.get(workspace) ?? { ...workspace.nextStep(), openTranscript };
  dependencies.set(workspace, deps);
  const started = new Set<unknown>();

  async function handle(payload: Payload): Promise<Payload> {
    workspace.nextStep();
    const named = { ...payload, agent_type: payload.agent_type ?? agent };
    return (await handlePayload(deps, LIBRARY_PROGRAM, "claude", named)).reply ?? {};
  }

  return async (payload) => {
    const { hook_event_name: event, session_id: id } = payload;
    if (event === "SessionStart") started.add(id);
    if (event === "SessionEnd") started.delete(id);
    if (event !== "UserPromptSubmit" || started.has(id)) {
      try {
        return await handle(mapTool(workspace, payload));
      } catch (error) {
        // The SDK lets a call go on when a hook throws, and no block has seen this one.
        const refusal = {
          hookEventName: event,
          permissionDecision: "deny",
          permissionDecisionReason: messageOf(error),
        };
        return event === "PreToolUse" ? { hookSpecificOutput: refusal } : {};
      }
    }
    // The session starts before its callbacks are registered, so the briefing goes with the first prompt.
    started.add(id);
    const replies = [
      await handle({ ...payload, hook_event_name: "SessionStart", source: "startup" }),
      await handle(payload),
    ];
    const texts = replies.flatMap(
      ({ hookSpecificOutput }) => (hookSpecificOutput as Payload | undefined)?.additionalContext ?? [],
    );
    const output = texts.length > 0 && {
      hookSpecificOutput: { hookEventName: event, additionalContext: texts.join("\n\n") },
    };
    return { ...replies[0], ...replies[1], ...output };
  };
}

/** Applies the `tools` option, such as to an MCP tool that runs commands. */
function mapTool(workspace: Workspace, payload: Payload): Payload {
  const { tool_name: name, tool_input: input } = payload;
  if (typeof name !== "string" || !Object.hasOwn(workspace.options.tools ?? {}, name)) return payload;
  const [event] = toEvents(workspace, "PreToolUse", { name, input }).matched;
  return { ...payload, tool_name: event?.tool_name, tool_input: event?.tool_input };
}

function openTranscript(path: string): AsyncIterable<Uint8Array> | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? createReadStream(path, { start: Math.max(0, stats.size - TAIL_BYTES) }) : undefined;
}
