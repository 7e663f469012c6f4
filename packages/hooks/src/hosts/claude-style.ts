import type { HookDecision, HookEvent } from "../hook-event.js";
import { defined, type Json, recordOf, textOf } from "../json-values.js";
import { additionalContext, commonFields, type HostAdapter, withSystemMessage } from "./adapter.js";

/** The events whose reply Claude Code passes on to the model. */
export const CLAUDE_SPEAKS_ON: HostAdapter["speaksOn"] = [
  "SessionStart",
  "SubagentStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "Stop",
];

const IGNORED = [
  "InstructionsLoaded",
  "Notification",
  "PermissionRequest",
  "PostCompact",
  "PostToolBatch",
  "PreCompact",
];

/** The events that other hosts spell as Claude Code does. */
export function claudeStyleEvents(name: string, payload: Json): HookEvent[] | undefined {
  const common = commonFields(payload);
  switch (name) {
    case "SessionStart":
    case "SubagentStart":
    case "SessionEnd":
      return [{ ...common, hook_event_name: name, source: textOf(payload.source) }];
    case "UserPromptSubmit": {
      const prompt = textOf(payload.prompt) ?? "";
      return isMachinePrompt(prompt) ? [] : [{ ...common, hook_event_name: name, prompt }];
    }
    case "UserPromptExpansion":
      return [
        {
          ...common,
          hook_event_name: name,
          command_name: textOf(payload.command_name),
          prompt: textOf(payload.prompt),
        },
      ];
    case "PreToolUse":
    case "PostToolUse":
      return [{ ...toolFields(payload), hook_event_name: name, tool_response: payload.tool_response }];
    case "Stop":
    case "SubagentStop":
      // A compaction reports itself as a subagent without a type.
      if (name === "SubagentStop" && payload.agent_type === "") return [];
      return [
        {
          ...common,
          hook_event_name: name,
          stop_hook_active: payload.stop_hook_active === true,
          last_assistant_message: textOf(payload.last_assistant_message),
          agent_transcript_path: textOf(payload.agent_transcript_path),
        },
      ];
    default:
      return IGNORED.includes(name) ? [] : undefined;
  }
}

export function claudeStyleReply(name: string, decision: HookDecision): Json | undefined {
  return withSystemMessage(replyForModel(name, decision), decision.notice);
}

function replyForModel(name: string, { text, block, ask }: HookDecision): Json | undefined {
  if (block && name === "PreToolUse") {
    return { hookSpecificOutput: { hookEventName: name, permissionDecision: "deny", permissionDecisionReason: block } };
  }
  if (block && name === "UserPromptExpansion") return { decision: "block", reason: block };
  if (ask) {
    const question = { permissionDecision: "ask", permissionDecisionReason: ask, additionalContext: text || undefined };
    return { hookSpecificOutput: defined({ hookEventName: name, ...question }) };
  }
  return text ? additionalContext(name, text) : undefined;
}

/** Text that a host sends as a prompt although no person wrote it. */
export function isMachinePrompt(prompt: string): boolean {
  return /^\s*<(?:task-notification|subagent_notification|local-command-|system-reminder|hook_prompt)/.test(prompt);
}

export function toolFields(payload: Json): Omit<HookEvent, "hook_event_name"> {
  return {
    ...commonFields(payload),
    tool_name: textOf(payload.tool_name),
    tool_input: recordOf(payload.tool_input),
    tool_use_id: textOf(payload.tool_use_id),
  };
}
