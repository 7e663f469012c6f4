import type { HookEvent } from "../hook-event.js";
import { isMachinePrompt } from "../hosts/claude.js";
import { translateCodexCall } from "../hosts/codex.js";
import { contentText, type Json, numberOf, recordOf, tagged, textOf, unwrapJson } from "../json-values.js";
import type { Turn } from "./turn.js";

const SHELL_TOOLS = ["exec_command", "shell", "shell_command"];

export function readCodexRow(row: Json, turn: Turn): HookEvent[] {
  const payload = recordOf(row.payload);
  switch (row.type) {
    case "session_meta":
      turn.place = {
        session_id: textOf(payload.session_id) ?? textOf(payload.id),
        cwd: textOf(payload.cwd),
        agent_id: payload.parent_thread_id ? textOf(payload.id) : undefined,
      };
      return [];
    case "compacted":
      return [turn.event({ hook_event_name: "SessionStart", source: "compact" })];
    case "event_msg":
      return readEventMessage(payload, turn);
    case "response_item":
      return readResponseItem(payload, turn);
    default:
      return [];
  }
}

function readEventMessage(payload: Json, turn: Turn): HookEvent[] {
  const item = payload.type === "item_completed" ? recordOf(payload.item) : payload;
  switch (item.type) {
    case "UserMessage":
    case "user_message": {
      const prompt = contentText(item.content ?? item.message);
      return isMachinePrompt(prompt)
        ? []
        : [...turn.end(), turn.event({ hook_event_name: "UserPromptSubmit", prompt })];
    }
    case "AgentMessage":
    case "agent_message":
      turn.said(contentText(item.content ?? item.message));
      return [];
    case "CommandExecution": {
      // A command that ran inside the JavaScript `exec` tool has no call row of its own.
      const known = turn.answered(item.id);
      const begun = known.length > 0 ? [] : turn.called(item.id, toCalls("shell", item, item.id, turn));
      const calls = [...known, ...turn.answered(item.id)];
      return [...begun, ...finish(calls, item.aggregated_output, numberOf(item.exit_code))];
    }
    case "token_count":
      countTokens(recordOf(item.info), turn);
      return [];
    case "task_complete":
      return turn.end();
    default:
      return [];
  }
}

function countTokens(info: Json, turn: Turn): void {
  const { input_tokens, cached_input_tokens, output_tokens } = recordOf(info.last_token_usage);
  const tokens = (numberOf(input_tokens) ?? 0) - (numberOf(cached_input_tokens) ?? 0) + (numberOf(output_tokens) ?? 0);
  // A count can be repeated, and the running total tells the repeats apart.
  if (tokens > 0) turn.used(recordOf(info.total_token_usage).total_tokens, tokens);
}

function readResponseItem(item: Json, turn: Turn): HookEvent[] {
  switch (item.type) {
    case "function_call":
    case "custom_tool_call": {
      const input = item.type === "function_call" ? recordOf(unwrapJson(item.arguments)) : { command: item.input };
      return turn.called(item.call_id, toCalls(textOf(item.name) ?? "", input, item.call_id, turn));
    }
    case "function_call_output":
    case "custom_tool_call_output":
      return readOutput(item, turn);
    case "message": {
      const text = item.role === "user" ? contentText(item.content) : "";
      const skill = text.startsWith("<skill>") ? tagged(text, "name") : undefined;
      return skill ? [turn.event({ hook_event_name: "UserPromptExpansion", command_name: skill })] : [];
    }
    default:
      return [];
  }
}

function readOutput(item: Json, turn: Turn): HookEvent[] {
  const text = contentText(item.output);
  const { output, metadata } = recordOf(unwrapJson(text));
  if (metadata) return finish(turn.answered(item.call_id), output, numberOf(recordOf(metadata).exit_code));
  const split = text.indexOf("\nOutput:\n");
  const header = text.slice(0, Math.max(split, 0));
  // The command's own row follows when it ends, with its whole output.
  if (header.includes("Process running with session ID")) return [];
  const code = /^(?:Exit code:|Process exited with code) (\d+)$/m.exec(header)?.[1];
  const response = code ? text.slice(split + "\nOutput:\n".length) : text;
  return finish(turn.answered(item.call_id), response, code ? Number(code) : undefined);
}

function toCalls(name: string, input: Json, id: unknown, turn: Turn): HookEvent[] {
  const call = SHELL_TOOLS.includes(name)
    ? { tool_name: "Bash", tool_input: { command: commandOf(input.cmd ?? input.command) } }
    : { tool_name: name, tool_input: input };
  return translateCodexCall(turn.event({ hook_event_name: "PreToolUse", ...call, tool_use_id: textOf(id) }));
}

function commandOf(command: unknown): string {
  if (!Array.isArray(command)) return textOf(command) ?? "";
  const words = command.flatMap((word) => textOf(word) ?? []);
  return words.length === 3 && /^-l?c$/.test(words[1] ?? "") ? (words[2] ?? "") : words.join(" ");
}

function finish(calls: HookEvent[], tool_response: unknown, exit_code: number | undefined): HookEvent[] {
  return calls.map((call) => ({ ...call, hook_event_name: "PostToolUse", tool_response, exit_code }));
}
