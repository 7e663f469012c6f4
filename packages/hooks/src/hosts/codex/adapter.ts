import type { HookEvent } from "../../hook-event.js";
import { recordOf, textOf } from "../../json-values.js";
import { type HostAdapter, withSystemMessage } from "../adapter.js";
import { matchAsPatch, splitPatch } from "../apply-patch.js";
import { claudeStyleEvents, claudeStyleReply } from "../claude-style.js";

export const codexAdapter: HostAdapter = {
  id: "codex",
  tools: { spawn_agent: "Agent", apply_patch: "Edit" },
  toEvents: (name, payload) => claudeStyleEvents(name, payload)?.flatMap(translateCodexCall),
  refine: async (events, { tool_name, tool_input }) =>
    tool_name === "apply_patch" ? matchAsPatch(events, textOf(recordOf(tool_input).command) ?? "") : { events },
  toReply(name, decision) {
    if (name !== "Stop") return claudeStyleReply(name, decision);
    return withSystemMessage(decision.text ? { decision: "block", reason: decision.text } : undefined, decision.notice);
  },
  speaksOn: ["SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"],
  // Codex counts four bytes to a token, and cuts the middle out of more than 2,500 tokens.
  cap: { size: 10_000, unit: "bytes" },
  echoesStop: true,
  noticesOn: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"],
};

export function translateCodexCall(event: HookEvent): HookEvent[] {
  const input = event.tool_input ?? {};
  if (event.tool_name === "spawn_agent") {
    const { message, ...rest } = input;
    return [{ ...event, tool_name: "Agent", tool_input: { ...rest, prompt: message } }];
  }
  return event.tool_name === "apply_patch" ? splitPatch(event, textOf(input.command) ?? "") : [event];
}
