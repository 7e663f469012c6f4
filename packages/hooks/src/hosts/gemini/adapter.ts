import type { HookEvent } from "../../hook-event.js";
import { contentText, type Json, recordOf, recordsOf, textOf, unwrapJson } from "../../json-values.js";
import {
  additionalContext,
  commonFields,
  type HostAdapter,
  toolName,
  unfinished,
  withAbsolutePath,
  withSystemMessage,
} from "../adapter.js";

const TOOLS = {
  run_shell_command: "Bash",
  replace: "Edit",
  write_file: "Write",
  read_file: "Read",
  glob: "Glob",
  grep_search: "Grep",
  web_fetch: "WebFetch",
  google_web_search: "WebSearch",
  activate_skill: "Skill",
  invoke_agent: "Agent",
};
const UNFINISHED =
  /^(?:<untrusted_context>\n)?Command (?:was (?:automatically )?cancelled|(?:moved to|is running in) background)/;
const IGNORED = ["AfterModel", "BeforeModel", "BeforeToolSelection", "Notification"];

export const SKILL_FOLDERS: readonly string[] = [".agents/skills", ".gemini/skills"];

export const geminiAdapter: HostAdapter = {
  id: "gemini",
  tools: TOOLS,
  toEvents(name, payload) {
    const common = commonFields(payload);
    switch (name) {
      case "SessionStart":
      case "SessionEnd":
        return [{ ...common, hook_event_name: name, source: textOf(payload.source) }];
      case "BeforeAgent":
        return [{ ...common, hook_event_name: "UserPromptSubmit", prompt: withoutHookContext(payload.prompt) }];
      case "BeforeTool":
        return [{ ...common, ...toCall(payload, common.cwd), hook_event_name: "PreToolUse" }];
      case "AfterTool":
        return afterTool({ ...common, ...toCall(payload, common.cwd), hook_event_name: "PostToolUse" }, payload);
      case "AfterAgent":
        return [
          {
            ...common,
            hook_event_name: "Stop",
            stop_hook_active: payload.stop_hook_active === true,
            last_assistant_message: textOf(payload.prompt_response),
          },
        ];
      case "PreCompress":
        // The automatic kind is announced before nearly every model request, with nothing compressed.
        return payload.trigger === "manual" ? [{ ...common, hook_event_name: "SessionStart", source: "compact" }] : [];
      default:
        return IGNORED.includes(name) ? [] : undefined;
    }
  },
  toReply(name, { text, block, notice }) {
    if (block) return withSystemMessage({ decision: "deny", reason: block }, notice);
    if (!text) return withSystemMessage(undefined, notice);
    const reply = name === "AfterAgent" ? { decision: "block", reason: text } : additionalContext(name, text);
    return withSystemMessage(reply, notice);
  },
  speaksOn: ["SessionStart", "BeforeAgent", "AfterTool", "AfterAgent"],
  cap: { size: 16_000, unit: "characters" },
  describesSkillsIn: [...SKILL_FOLDERS, ".gemini/extensions"],
  advisesAfterTool: true,
  noticesOn: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"],
  // Gemini has a way to ask, but with no terminal it waits for the answer for ever, and a hook cannot tell.
  echoesStop: true,
};

/** Without a terminal, Gemini puts what session-start hooks said in front of the first prompt. */
function withoutHookContext(prompt: unknown): string {
  const text = textOf(prompt) ?? "";
  const end = text.startsWith("<hook_context>") ? text.indexOf("</hook_context>") : -1;
  return end < 0 ? text : text.slice(end + "</hook_context>".length).trimStart();
}

function toCall(payload: Json, cwd: string | undefined): Pick<HookEvent, "tool_name" | "tool_input"> {
  const input = withAbsolutePath(recordOf(payload.tool_input), cwd);
  const { server_name, tool_name } = recordOf(payload.mcp_context);
  if (server_name && tool_name) return { tool_name: `mcp__${server_name}__${tool_name}`, tool_input: input };
  const name = textOf(payload.tool_name) ?? "";
  return { tool_name: toolName(TOOLS, name), tool_input: name === "activate_skill" ? { skill: input.name } : input };
}

function afterTool(call: HookEvent, payload: Json): HookEvent[] {
  const { llmContent, returnDisplay, error } = recordOf(payload.tool_response);
  const output = contentText(llmContent);
  if (call.tool_name === "Bash" && UNFINISHED.test(output)) return [{ ...call, ...unfinished(output) }];
  const result = call.tool_name === "Bash" ? shellResult(output) : { tool_response: output };
  const finished: HookEvent = { ...call, ...result, ...(error ? { exit_code: 1 } : {}) };
  return call.tool_name === "Agent" ? [finished, subagentStop(call, recordOf(returnDisplay))] : [finished];
}

/** The exit code is a line near the end of the text, and is left out when it is 0. */
function shellResult(text: string): Pick<HookEvent, "tool_response" | "exit_code"> {
  const lines = text.split("\n");
  if (lines[0] === "<untrusted_context>") lines.shift();
  let exitCode = 0;
  while (
    /^(?:<\/untrusted_context>$|(?:Exit Code|Signal|Background PIDs|Process Group PGID): )/.test(lines.at(-1) ?? "")
  ) {
    const line = lines.pop() ?? "";
    if (line.startsWith("Exit Code: ")) exitCode = Number.parseInt(line.slice("Exit Code: ".length), 10) || exitCode;
    else if (line.startsWith("Signal: ")) exitCode ||= 1;
  }
  return { tool_response: lines.join("\n").replace(/^Output: /, ""), exit_code: exitCode };
}

function subagentStop({ session_id, cwd, tool_input }: HookEvent, progress: Json): HookEvent {
  const calls = recordsOf(progress.recentActivity).filter(
    ({ type, content }) => type === "tool_call" && content !== "complete_task",
  );
  const { terminateReason } = progress;
  return {
    hook_event_name: "SubagentStop",
    session_id,
    cwd,
    agent_id: textOf(calls[0]?.id),
    prompt: textOf(tool_input?.prompt),
    last_assistant_message: textOf(progress.result),
    status: terminateReason === "GOAL" ? "success" : terminateReason === "TIMEOUT" ? "timeout" : "failed",
    tool_calls: calls.map(({ content, args, status }) => ({
      ...toCall({ tool_name: content, tool_input: unwrapJson(args) }, cwd),
      hook_event_name: "PostToolUse",
      exit_code: status === "completed" ? 0 : 1,
    })),
  };
}
