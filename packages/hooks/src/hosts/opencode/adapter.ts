import type { HookEvent } from "../../hook-event.js";
import { defined, type Json, numberOf, recordOf, recordsOf, textOf } from "../../json-values.js";
import { asMcpCalls, type HostAdapter, toolName, unfinished, withAbsolutePath } from "../adapter.js";
import { matchAsPatch, splitPatch } from "../apply-patch.js";

const TOOLS = {
  bash: "Bash",
  read: "Read",
  write: "Write",
  edit: "Edit",
  apply_patch: "Edit",
  skill: "Skill",
  task: "Agent",
  grep: "Grep",
  glob: "Glob",
  webfetch: "WebFetch",
  websearch: "WebSearch",
};

export const SKILL_FOLDERS: readonly string[] = [".agents/skills", ".claude/skills", ".opencode/skills"];

/**
 * OpenCode calls a plugin's functions, so the payloads are made by plugin.ts. Each has the `hook_event_name` of the
 * function or bus event, its arguments as `input` and `output`, the `cwd`, and in a subagent the `parent` session and `agent`.
 */
export const openCodeAdapter: HostAdapter = {
  id: "opencode",
  tools: TOOLS,
  toEvents(name, payload) {
    const [input, output] = [recordOf(payload.input), recordOf(payload.output)];
    const [own, parent] = [textOf(input.sessionID), textOf(payload.parent)];
    const common = {
      cwd: textOf(payload.cwd),
      session_id: parent ?? own,
      agent_id: parent && own,
      agent_type: parent && textOf(payload.agent),
    };
    switch (name) {
      case "session.created":
        return [{ ...common, hook_event_name: parent ? "SubagentStart" : "SessionStart", source: "startup" }];
      case "session.compacted":
        return [{ ...common, hook_event_name: "SessionStart", source: "compact" }];
      case "chat.message": {
        const prompt = typedParts(output);
        return prompt === "" ? [] : [{ ...common, hook_event_name: "UserPromptSubmit", prompt }];
      }
      case "tool.execute.before":
        return toCalls({ ...common, hook_event_name: "PreToolUse" }, input, recordOf(output.args));
      case "tool.execute.after":
        return toCalls(
          { ...common, ...toResult(input, output), hook_event_name: "PostToolUse" },
          input,
          recordOf(input.args),
        );
      case "session.idle": {
        const end = { ...common, last_assistant_message: textOf(input.text) };
        return parent
          ? [{ ...end, hook_event_name: "SubagentStop", prompt: textOf(input.task), tool_calls: numberOf(input.calls) }]
          : [{ ...end, hook_event_name: "Stop", stop_hook_active: input.mustStop === true }];
      }
      default:
        return undefined;
    }
  },
  async refine(events, { input, output }) {
    const { tool, args = recordOf(output).args } = recordOf(input);
    if (tool === "apply_patch") return matchAsPatch(events, textOf(recordOf(args).patchText) ?? "");
    // An MCP tool is `server_tool`.
    return { events, matched: [...events, ...asMcpCalls(events[0] as HookEvent, textOf(tool) ?? "", "_")] };
  },
  toReply: (_, { text, block }) => (block ? { deny: block } : text ? { context: text } : undefined),
  speaksOn: ["session.created", "session.compacted", "chat.message", "tool.execute.after", "session.idle"],
  cap: { size: 10_000, unit: "characters" },
  describesSkillsIn: [...SKILL_FOLDERS, ".config/opencode/skills"],
  advisesAfterTool: true,
};

/** What the user typed, without the parts that OpenCode or a plugin added. */
export function typedParts({ parts }: Json): string {
  const typed = recordsOf(parts).filter(({ type, synthetic }) => type === "text" && !synthetic);
  return typed.map(({ text }) => textOf(text) ?? "").join("\n");
}

function toCalls(event: HookEvent, { tool, callID }: Json, args: Json): HookEvent[] {
  const call = {
    ...event,
    tool_name: toolName(TOOLS, textOf(tool) ?? ""),
    tool_use_id: textOf(callID),
    tool_input: args,
  };
  if (tool === "apply_patch") return splitPatch(call, textOf(args.patchText) ?? "");
  if (tool === "skill") return [{ ...call, tool_input: { skill: args.name } }];
  if (tool !== "read" && tool !== "write" && tool !== "edit") return [call];
  const texts = defined({ content: args.content, old_string: args.oldString, new_string: args.newString });
  return [{ ...call, tool_input: withAbsolutePath(texts, event.cwd, args.filePath) }];
}

function toResult({ tool }: Json, { output, content, metadata }: Json): Pick<HookEvent, "tool_response" | "exit_code"> {
  const { exit } = recordOf(metadata);
  // A command that timed out or was stopped has no exit code.
  if (tool === "bash" && exit === null) return unfinished(textOf(output) ?? "");
  return { tool_response: output ?? content, exit_code: numberOf(exit) };
}
