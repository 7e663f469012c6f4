import type { Json } from "../json-values.js";

/** Only the first event after a large store changed, and a skill's guards, come anywhere near these. */
const TIMEOUT_SECONDS = 30;
const TURN_END_TIMEOUT_SECONDS = 120;

export const CLAUDE_STYLE_EVENTS: readonly string[] = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "Stop",
  "SubagentStart",
  "SubagentStop",
];

export function timeoutOf(event: string): number {
  return /^(?:stop|afterAgent)/i.test(event) ? TURN_END_TIMEOUT_SECONDS : TIMEOUT_SECONDS;
}

export function claudeStyleEntry(event: string, commands: Json): Json {
  return { hooks: [{ type: "command", ...commands, timeout: timeoutOf(event) }] };
}

export function claudeStyleShellCall(command: string, cwd: string): Json {
  return { hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } };
}
