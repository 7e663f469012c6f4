import type { HookEvent } from "../hook-event.js";
import { textOf } from "../json-values.js";
import { type HostAdapter, withSystemMessage } from "./adapter.js";
import { patchToCalls } from "./apply-patch.js";
import { claudeStyleEvents, claudeStyleReply } from "./claude.js";

export const codex: HostAdapter = {
  toEvents: (name, payload) => claudeStyleEvents(name, payload)?.flatMap(translateCodexCall),
  toReply(name, decision) {
    if (name !== "Stop") return claudeStyleReply(name, decision);
    return withSystemMessage(decision.text ? { decision: "block", reason: decision.text } : undefined, decision.notice);
  },
  speaksOn: ["SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"],
  // Codex counts four bytes to a token, and cuts the middle out of more than 2,500 tokens.
  cap: { size: 10_000, unit: "bytes" },
  noticesOn: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"],
};

export function translateCodexCall(event: HookEvent): HookEvent[] {
  const input = event.tool_input ?? {};
  if (event.tool_name === "spawn_agent") {
    const { message, ...rest } = input;
    return [{ ...event, tool_name: "Agent", tool_input: { ...rest, prompt: message } }];
  }
  if (event.tool_name !== "apply_patch") return [event];
  const calls = patchToCalls(textOf(input.command) ?? "", event.cwd);
  return calls.length > 0 ? calls.map((call) => ({ ...event, ...call })) : [event];
}
