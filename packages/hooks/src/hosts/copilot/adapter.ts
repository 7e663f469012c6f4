import type { HookEvent } from "../../hook-event.js";
import { defined, type Json, recordOf, textOf } from "../../json-values.js";
import { asMcpCalls, type HostAdapter } from "../adapter.js";
import { matchAsPatch } from "../apply-patch.js";
import { CLAUDE_SPEAKS_ON, claudeStyleEvents, claudeStyleReply } from "../claude-style.js";
import { patchOf, TOOLS, toCalls, toResult } from "./tools.js";

/** A payload in camel case names no event, so its fields have to tell. The first that is there decides. */
const EVENT_BY_FIELD = [
  ["toolResult", "PostToolUse"],
  ["toolName", "PreToolUse"],
  ["prompt", "UserPromptSubmit"],
  ["source", "SessionStart"],
  ["agentName", "SubagentStart"],
  ["stopReason", "Stop"],
  ["trigger", "PreCompact"],
  ["reason", "SessionEnd"],
] as const;

export const SKILL_FOLDERS: readonly string[] = [
  ".agents/skills",
  ".claude/skills",
  ".github/skills",
  ".copilot/skills",
];

/** Copilot's CLI and VS Code read the same files and send nearly the same payloads, so they are one host. */
export const copilotAdapter: HostAdapter = {
  id: "copilot",
  tools: TOOLS,
  eventName(payload) {
    const named = textOf(payload.hook_event_name ?? payload.hookEventName);
    if (named) return named;
    if (payload.toolName && payload.error) return "PostToolUseFailure";
    if (payload.agentName && payload.stopReason) return "SubagentStop";
    return EVENT_BY_FIELD.find(([field]) => field in payload)?.[1];
  },

  toEvents(name, given) {
    // A subagent has a session id of its own, and ends with a Stop as well as a SubagentStop.
    if (name === "Stop" && given.parent_agent_id) return [];
    const payload = {
      ...given,
      session_id: given.parent_agent_id ?? given.session_id ?? given.sessionId,
      transcript_path: given.transcript_path ?? given.transcriptPath,
      source: name === "PreCompact" ? "compact" : given.source,
    };
    if (name === "PreCompact") return claudeStyleEvents("SessionStart", payload);
    const events = claudeStyleEvents(name === "PostToolUseFailure" ? "PostToolUse" : name, payload);
    const [event] = events ?? [];
    if (event?.hook_event_name !== "PreToolUse" && event?.hook_event_name !== "PostToolUse") return events;
    const calls = toCalls(event, nameOf(given), given.tool_input ?? given.toolArgs);
    return name === "PreToolUse" ? calls : calls.map((call) => ({ ...call, ...resultOf(name, call, given) }));
  },

  async refine(events, payload, context) {
    const event = events[0] as HookEvent;
    if (event.hook_event_name === "Stop" && event.last_assistant_message === undefined) {
      // The CLI writes its transcript a moment late. The row that records this very call comes after the reply.
      const isCli = event.transcript_path?.endsWith("events.jsonl");
      const ownRow = isCli ? `"timestamp":${+new Date(payload.timestamp as string | number)}` : undefined;
      return { events: [{ ...event, last_assistant_message: await context.lastReply(event.transcript_path, ownRow) }] };
    }
    const name = nameOf(payload);
    const patch = patchOf(name, payload.tool_input ?? payload.toolArgs);
    if (patch) return matchAsPatch(events, patch);
    // An MCP tool is `mcp_server_tool` in VS Code, and `server-tool` in the CLI.
    const asMcp = name.startsWith("mcp_") ? asMcpCalls(event, name.slice(4), "_") : asMcpCalls(event, name, "-");
    return { events, matched: [...events, ...asMcp] };
  },

  // The CLI reads the flat fields and VS Code the nested ones. Each passes over the other's.
  toReply(name, decision) {
    const { text, block, ask } = decision;
    if (name === "Stop") {
      const goOn = { decision: "block", reason: text };
      return text ? { ...goOn, hookSpecificOutput: { hookEventName: name, ...goOn } } : undefined;
    }
    if (!text && !block && !ask) return undefined;
    const nested = claudeStyleReply(name, decision);
    return defined({ ...recordOf(nested?.hookSpecificOutput), hookEventName: undefined, ...nested });
  },
  speaksOn: CLAUDE_SPEAKS_ON,
  cap: { size: 10_000, unit: "bytes" },
  describesSkillsIn: SKILL_FOLDERS,
  asks: true,
  echoesStop: true,
  borrows: {
    from: "claude",
    // Claude Code's payloads have no time, and nearly always a permission mode.
    sent: (payload) => "timestamp" in payload && !("permission_mode" in payload),
    ownHooksFile: ".github/hooks/mem.json",
    ownLocalHooksFile: ".github/hooks/mem.local.json",
  },
};

function nameOf(payload: Json): string {
  return textOf(payload.tool_name ?? payload.toolName) ?? "";
}

function resultOf(name: string, call: HookEvent, payload: Json): Partial<HookEvent> {
  if (name === "PostToolUseFailure") return { tool_response: payload.error, exit_code: 1 };
  const { text_result_for_llm, textResultForLlm } = recordOf(payload.tool_result ?? payload.toolResult);
  const text = textOf(text_result_for_llm ?? textResultForLlm);
  return text === undefined ? {} : toResult(call, text);
}
