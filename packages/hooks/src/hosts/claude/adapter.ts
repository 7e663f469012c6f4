import type { HookEvent } from "../../hook-event.js";
import { type Json, recordOf, recordsOf, textOf } from "../../json-values.js";
import type { HostAdapter } from "../adapter.js";
import { CLAUDE_SPEAKS_ON, claudeStyleEvents, claudeStyleReply, toolFields } from "../claude-style.js";

export const claudeAdapter: HostAdapter = {
  id: "claude",
  tools: {},
  toEvents(name, payload) {
    if (name === "UserPromptSubmit" && !isFromUser(payload)) return [];
    if (name === "Stop" && waitsForBackground(payload)) return [];
    if (name !== "PostToolUseFailure" && name !== "PostToolUse") return claudeStyleEvents(name, payload);
    if (payload.is_interrupt === true) return [];
    const call = { ...toolFields(payload), hook_event_name: "PostToolUse" as const };
    const failed = name === "PostToolUseFailure";
    return [{ ...call, ...claudeResult(call.tool_name, failed ? payload.error : payload.tool_response, failed) }];
  },
  toReply: claudeStyleReply,
  speaksOn: CLAUDE_SPEAKS_ON,
  cap: { size: 10_000, unit: "characters" },
  announcesSkills: true,
  describesSkillsIn: [".claude/skills", ".claude/plugins"],
  noticesOn: ["SessionStart", "UserPromptSubmit", "UserPromptExpansion", "PreToolUse", "PostToolUse", "Stop"],
  asks: true,
};

/** Timers, polls and the client itself send prompts too. Under `sdk`, the caller speaks for the user. */
function isFromUser({ source }: Json): boolean {
  return typeof source !== "string" || source === "user" || source === "sdk";
}

/** Stop also fires while the agent only waits, and again when the work is done. */
function waitsForBackground({ background_tasks }: Json): boolean {
  return recordsOf(background_tasks).some(
    ({ status }) => !/^(?:completed|failed|killed|stopped)$/.test(textOf(status) ?? ""),
  );
}

/** Claude Code gives a command's exit code only in the text of a failure. */
export function claudeResult(
  tool: string | undefined,
  response: unknown,
  failed: boolean,
): Pick<HookEvent, "tool_response" | "exit_code"> {
  if (failed) {
    return { tool_response: response, exit_code: Number(/^Exit code (\d+)/.exec(textOf(response) ?? "")?.[1] ?? 1) };
  }
  const { interrupted, backgroundTaskId, returnCodeInterpretation } = recordOf(response);
  const exitedWithZero = tool === "Bash" && !interrupted && !backgroundTaskId && !returnCodeInterpretation;
  return { tool_response: response, exit_code: exitedWithZero ? 0 : undefined };
}
