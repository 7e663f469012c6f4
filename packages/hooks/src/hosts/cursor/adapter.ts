import type { HookEvent } from "../../hook-event.js";
import { type Json, numberOf, recordOf, textOf, unwrapJson } from "../../json-values.js";
import { type HostAdapter, toolName, unfinished, withAbsolutePath } from "../adapter.js";
import { refineCursorCall } from "./refine.js";

const TOOLS = { Shell: "Bash", Task: "Agent", StrReplace: "Edit", Delete: "Edit", Fetch: "WebFetch" };
// `preToolUse` and `postToolUse` already report these calls.
const IGNORED =
  /^(?:(?:before|after)(?:Shell|MCP)Execution|before(?:Tab)?(?:ReadFile|FileRead)|after(?:Tab)?FileEdit|afterAgentThought|subagentStart)$/;

export const SKILL_FOLDERS: readonly string[] = [".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills"];

export const cursorAdapter: HostAdapter = {
  id: "cursor",
  tools: TOOLS,
  folderOf: cursorFolder,
  toEvents(name, payload) {
    const common = {
      session_id: textOf(payload.conversation_id) ?? textOf(payload.session_id),
      cwd: cursorFolder(payload),
    };
    switch (name) {
      case "sessionStart":
        return [{ ...common, hook_event_name: "SessionStart", source: "startup" }];
      case "preCompact":
        return [{ ...common, hook_event_name: "SessionStart", source: "compact" }];
      case "beforeSubmitPrompt":
        return [{ ...common, hook_event_name: "UserPromptSubmit", prompt: textOf(payload.prompt) ?? "" }];
      case "preToolUse":
        return [{ ...common, ...toCall(payload, common.cwd), hook_event_name: "PreToolUse" }];
      case "postToolUse":
      case "postToolUseFailure":
        if (payload.is_interrupt === true || payload.failure_type === "permission_denied") return [];
        return [{ ...common, ...toCall(payload, common.cwd), ...toResult(payload), hook_event_name: "PostToolUse" }];
      // Cursor splits the end of a turn: the reply's text comes first, and the chance to answer it later.
      case "afterAgentResponse":
        return [{ ...common, hook_event_name: "Stop", last_assistant_message: textOf(payload.text) }];
      case "stop": {
        const mustStop = Number(payload.loop_count) > 0 || (payload.status ?? "completed") !== "completed";
        return [{ ...common, hook_event_name: "Stop", stop_hook_active: mustStop }];
      }
      case "subagentStop":
        return [
          {
            ...common,
            hook_event_name: "SubagentStop",
            agent_id: textOf(payload.subagent_id),
            prompt: textOf(payload.task),
            last_assistant_message: textOf(payload.summary),
            status: payload.status === "completed" ? "success" : "failed",
            tool_calls: numberOf(payload.tool_call_count),
          },
        ];
      case "sessionEnd":
        return [{ ...common, hook_event_name: "SessionEnd" }];
      default:
        return IGNORED.test(name) ? [] : undefined;
    }
  },
  refine: refineCursorCall,
  toReply(name, { text, block }) {
    if (block) return { permission: "deny", agent_message: block, user_message: block };
    // Cursor takes empty output for invalid JSON.
    if (!text) return {};
    return name === "stop" ? { followup_message: text } : { additional_context: text };
  },
  speaksOn: ["sessionStart", "beforeSubmitPrompt", "postToolUse", "postToolUseFailure", "stop"],
  cap: { size: 10_000, unit: "characters" },
  describesSkillsIn: SKILL_FOLDERS,
  advisesAfterTool: true,
  answersStopLater: true,
  echoesStop: true,
  borrows: { from: "claude", sent: (payload) => Boolean(payload.cursor_version), ownHooksFile: ".cursor/hooks.json" },
};

function cursorFolder({ cwd, workspace_roots }: Json): string | undefined {
  const folder = textOf(cwd) || textOf(Array.isArray(workspace_roots) ? workspace_roots[0] : undefined);
  // On Windows the roots are URL paths, such as /c:/shop.
  return folder?.replace(/^\/(?=[a-z]:)/i, "");
}

function toCall(payload: Json, cwd: string | undefined): Pick<HookEvent, "tool_name" | "tool_input" | "tool_use_id"> {
  const given = recordOf(unwrapJson(payload.tool_input));
  const name = textOf(payload.tool_name) ?? "";
  // Cursor does not say whose MCP tool it is.
  const known = name.startsWith("MCP:") ? `mcp__unknown__${name.slice("MCP:".length)}` : toolName(TOOLS, name);
  const tool = name === "Write" && "new_string" in given ? "Edit" : known;
  const input = ["Write", "Edit", "Read"].includes(tool)
    ? withAbsolutePath(given, cwd, given.file_path ?? given.path)
    : given;
  return {
    tool_name: tool,
    tool_input: "contents" in input ? { content: input.contents, ...input } : input,
    tool_use_id: textOf(payload.tool_use_id),
  };
}

function toResult(payload: Json): Pick<HookEvent, "tool_response" | "exit_code"> {
  if (payload.failure_type === "timeout") return unfinished(textOf(payload.error_message) ?? "");
  if (payload.hook_event_name === "postToolUseFailure") return { tool_response: payload.error_message, exit_code: 1 };
  const output = unwrapJson(payload.tool_output);
  return { tool_response: output, exit_code: numberOf(recordOf(output).exitCode) };
}
