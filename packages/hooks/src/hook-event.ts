/** One moment of a session, in the shape of Claude Code's hook payload, which is what the trigger matcher takes. */
export type HookEvent = {
  hook_event_name:
    | "SessionStart"
    | "UserPromptSubmit"
    | "UserPromptExpansion"
    | "PreToolUse"
    | "PostToolUse"
    | "Stop"
    | "SubagentStart"
    | "SubagentStop"
    | "SessionEnd";
  session_id?: string;
  cwd?: string;
  transcript_path?: string;
  /** Set inside a subagent, which shares its parent's `session_id`. */
  agent_id?: string;
  /** The kind of agent at work, such as `reviewer`. The memories in its scope apply to it alone. */
  agent_type?: string;
  /** Why a session started. `compact` means that the model lost its earlier context. */
  source?: string;
  /** The user's prompt, or the task of a subagent that stopped. */
  prompt?: string;
  /** The caller's name for that prompt. Only SDK sessions have it. */
  prompt_id?: string;
  /** The skill that the user called by name. */
  command_name?: string;
  /** Claude Code's name for the tool, where it has one. */
  tool_name?: string;
  tool_input?: Record<string, unknown>;
  tool_use_id?: string;
  tool_response?: unknown;
  /** Absent when the host does not reveal it. A failed tool that is no command has 1. */
  exit_code?: number;
  last_assistant_message?: string;
  /** The turn is going on only because a hook asked for it. */
  stop_hook_active?: boolean;
  /** Everything that the agent wrote in the turn. Only transcripts and SDK sessions have it. */
  assistant_messages?: string[];
  /** The turn's input and output tokens, without cached input. Only transcripts have it. */
  tokens_used?: number;
  agent_transcript_path?: string;
  /** How a subagent ended, where the host says so. */
  status?: "success" | "failed" | "timeout";
  /** A subagent's finished tool calls, or their number, where the host says so. */
  tool_calls?: HookEvent[] | number;
};

/** What to tell the host. There is no way to allow a call: that would skip the user's own permission rules. */
export interface HookDecision {
  /** Context for the model. */
  text?: string;
  /** The reason for refusing a tool call. */
  block?: string;
  /** The reason for asking the user before a tool call. A host that cannot ask refuses the call. `block` wins over it. */
  ask?: string;
  /** A message for the user, which the model does not see. It makes no permission decision. */
  notice?: string;
}
