import type { HookEvent } from "../../hook-event.js";
import { contentText, type Json, numberOf, recordOf, tagged, textOf, unwrapJson } from "../../json-values.js";
import type { Turn } from "../../transcripts/turn.js";
import { isMachinePrompt } from "../claude-style.js";
import { translateCodexCall } from "./adapter.js";
import { type CodexOutput, neverFinished, parseCodexOutput, recordCodexResult } from "./output.js";

const SHELL_TOOLS = ["exec_command", "shell", "shell_command"];
const LONGEST_POLLED_OUTPUT = 64 * 1024;

/** What later rows of a rollout depend on. */
export interface CodexState {
  turnId?: string;
  /** Stays set when a subagent's rollout goes on to copy its parent's header. */
  isSubagent?: boolean;
  /** The ids that had a call row. */
  called: Set<unknown>;
  /** Commands that outlasted their call, by the number that the agent polls them with. */
  running: Map<string, { callId: unknown; output: string }>;
}

export function readCodexRow(row: Json, turn: Turn, state: CodexState): HookEvent[] {
  const payload = recordOf(row.payload);
  switch (row.type) {
    case "session_meta":
      turn.place = {
        session_id: textOf(payload.session_id) ?? textOf(payload.id),
        cwd: textOf(payload.cwd),
        agent_id: payload.parent_thread_id ? textOf(payload.id) : undefined,
      };
      state.isSubagent ||= isCodexSubagent(payload);
      return [];
    case "compacted":
      return [turn.event({ hook_event_name: "SessionStart", source: "compact" })];
    case "event_msg":
      return readEventMessage(payload, turn, state);
    case "response_item":
      return readResponseItem(payload, turn, state);
    default:
      return [];
  }
}

export function isCodexSubagent(header: Json): boolean {
  return Boolean(header.parent_thread_id || recordOf(header.source).subagent);
}

function readEventMessage(payload: Json, turn: Turn, state: CodexState): HookEvent[] {
  state.turnId = textOf(payload.turn_id) ?? state.turnId;
  const item = payload.type === "item_completed" ? recordOf(payload.item) : payload;
  switch (item.type) {
    case "UserMessage":
    case "user_message": {
      const prompt = contentText(item.content ?? item.message);
      // Early versions numbered their turns, which tells no two conversations apart.
      const id = state.turnId?.includes("-") ? state.turnId : textOf(item.id);
      if (!state.isSubagent) turn.recorder?.prompt(id, prompt);
      return isMachinePrompt(prompt)
        ? []
        : [...turn.end(), turn.event({ hook_event_name: "UserPromptSubmit", prompt })];
    }
    case "AgentMessage":
    case "agent_message": {
      const text = contentText(item.content ?? item.message);
      turn.said(text);
      turn.recorder?.reply(textOf(item.id), text);
      return [];
    }
    case "exec_command_end":
      return finish(turn.answered(item.call_id), commandEnd(item), turn);
    case "CommandExecution": {
      // A command that ran inside the JavaScript `exec` tool has no call row of its own.
      const known = turn.answered(item.id);
      const begun = known.length > 0 ? [] : turn.called(item.id, toCalls("shell", item, item.id, turn));
      const calls = [...known, ...turn.answered(item.id)];
      // One that ends after its turn did had been interrupted, or left in the background.
      const outlivedTurn = known.length === 0 && state.called.has(item.id);
      const result = commandEnd(item);
      return [...begun, ...finish(calls, outlivedTurn ? { ...result, leftOut: true } : result, turn)];
    }
    case "token_count":
      countTokens(recordOf(item.info), turn);
      return [];
    case "turn_aborted":
    case "task_complete":
      return turn.end();
    default:
      return [];
  }
}

function commandEnd(item: Json): CodexOutput {
  return {
    output: textOf(item.aggregated_output) ?? "",
    exitCode: numberOf(item.exit_code),
    leftOut: item.status === "declined" || item.source === "user_shell",
  };
}

function countTokens(info: Json, turn: Turn): void {
  const { input_tokens, cached_input_tokens, output_tokens } = recordOf(info.last_token_usage);
  const tokens = (numberOf(input_tokens) ?? 0) - (numberOf(cached_input_tokens) ?? 0) + (numberOf(output_tokens) ?? 0);
  // A count can be repeated, and the running total tells the repeats apart.
  if (tokens > 0) turn.used(recordOf(info.total_token_usage).total_tokens, tokens);
}

function readResponseItem(item: Json, turn: Turn, state: CodexState): HookEvent[] {
  switch (item.type) {
    case "function_call":
    case "custom_tool_call": {
      const input = item.type === "function_call" ? recordOf(unwrapJson(item.arguments)) : { command: item.input };
      // Ctrl-C interrupts the command, so its exit code says nothing about it.
      if (item.name === "write_stdin" && textOf(input.chars)?.includes("\u0003"))
        turn.answered(state.running.get(processOf(input))?.callId);
      state.called.add(item.call_id);
      return turn.called(item.call_id, toCalls(textOf(item.name) ?? "", input, item.call_id, turn));
    }
    case "function_call_output":
    case "custom_tool_call_output":
      return readOutput(item, turn, state);
    case "message": {
      const text = item.role === "user" ? contentText(item.content) : "";
      const skill = text.startsWith("<skill>") ? tagged(text, "name") : undefined;
      return skill ? [turn.event({ hook_event_name: "UserPromptExpansion", command_name: skill })] : [];
    }
    default:
      return [];
  }
}

function readOutput(item: Json, turn: Turn, { running }: CodexState): HookEvent[] {
  const result = parseCodexOutput(contentText(item.output));
  if (result.process !== undefined) {
    // The command ends later: in a row of its own, or else in the answer to a poll.
    const { callId, output } = running.get(result.process) ?? { callId: item.call_id, output: "" };
    running.set(result.process, { callId, output: (output + result.output).slice(-LONGEST_POLLED_OUTPUT) });
    return [];
  }
  const calls = turn.answered(item.call_id);
  const process = calls[0]?.tool_name === "write_stdin" ? processOf(calls[0].tool_input ?? {}) : "";
  const polled = running.get(process);
  if (!polled || result.exitCode === undefined) return finish(calls, result, turn);
  running.delete(process);
  const whole = { ...result, output: polled.output + result.output };
  return [...finish(turn.answered(polled.callId), whole, turn), ...finish(calls, result, turn)];
}

function processOf(poll: Json): string {
  return `${numberOf(poll.session_id) ?? textOf(poll.session_id) ?? ""}`;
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

function finish(calls: HookEvent[], result: CodexOutput, turn: Turn): HookEvent[] {
  if (turn.recorder) recordCodexResult(calls, result, turn.recorder);
  if (neverFinished(result)) return [];
  const { output: tool_response, exitCode: exit_code } = result;
  return calls.map((call) => ({ ...call, hook_event_name: "PostToolUse", tool_response, exit_code }));
}
