import type { HookEvent } from "../../hook-event.js";
import { contentText, type Json, numberOf, recordOf, recordsOf, tagged, textOf } from "../../json-values.js";
import type { Turn } from "../../transcripts/turn.js";
import { isMachinePrompt } from "../claude-style.js";
import { claudeResult } from "./adapter.js";
import { neverFinished, recordClaudeQueued, recordClaudeResult, recordClaudeText } from "./steps.js";

export function readClaudeRow(row: Json, turn: Turn): HookEvent[] {
  if (row.type === "attachment" && turn.recorder) recordClaudeQueued(row, turn.recorder);
  if (row.type !== "user" && row.type !== "assistant" && row.subtype !== "compact_boundary") return [];
  turn.place = { session_id: textOf(row.sessionId), cwd: textOf(row.cwd), agent_id: textOf(row.agentId) };
  const message = recordOf(row.message);
  if (row.type === "assistant") {
    if (turn.recorder) recordClaudeText(row, turn.recorder);
    return readAssistant(message, turn);
  }
  if (row.type !== "user") return [turn.event({ hook_event_name: "SessionStart", source: "compact" })];
  const results = recordsOf(message.content).filter(({ type }) => type === "tool_result");
  if (results.length > 0) return results.flatMap((result) => readResult(result, row, turn));
  if (turn.recorder) recordClaudeText(row, turn.recorder);
  return row.isMeta || row.isCompactSummary ? [] : readPrompt(contentText(message.content), turn);
}

function readAssistant(message: Json, turn: Turn): HookEvent[] {
  turn.said(contentText(message.content));
  const { input_tokens, cache_creation_input_tokens, output_tokens } = recordOf(message.usage);
  const counts = [input_tokens, cache_creation_input_tokens, output_tokens].flatMap((count) => numberOf(count) ?? []);
  // Each block of a message has a row of its own, which repeats the usage.
  if (counts.length > 0)
    turn.used(
      message.id,
      counts.reduce((sum, count) => sum + count),
    );
  return recordsOf(message.content)
    .filter(({ type }) => type === "tool_use")
    .flatMap(({ id, name, input }) => {
      const call = { tool_name: textOf(name), tool_input: recordOf(input), tool_use_id: textOf(id) };
      return turn.called(id, [turn.event({ hook_event_name: "PreToolUse", ...call })]);
    });
}

function readResult(result: Json, row: Json, turn: Turn): HookEvent[] {
  const failed = result.is_error === true;
  const text = contentText(result.content);
  const calls = turn.answered(result.tool_use_id);
  if (turn.recorder) recordClaudeResult(calls, result, row, turn.recorder);
  if (failed && neverFinished(text, row)) return [];
  return calls.map((call) => ({
    ...call,
    hook_event_name: "PostToolUse",
    ...claudeResult(call.tool_name, failed ? text : (row.toolUseResult ?? text), failed),
  }));
}

function readPrompt(text: string, turn: Turn): HookEvent[] {
  if (text === "" || isMachinePrompt(text) || text.startsWith("[Request interrupted")) return [];
  // The client's own commands start with their name. A skill's row starts with its message.
  if (text.startsWith("<command-name>")) return [];
  const command = text.startsWith("<command-message>") ? tagged(text, "command-name") : undefined;
  const prompt = command ? `${command} ${tagged(text, "command-args") ?? ""}`.trim() : text;
  const events: HookEvent[] = [{ hook_event_name: "UserPromptSubmit", prompt }];
  if (command) events.unshift({ hook_event_name: "UserPromptExpansion", command_name: command.slice(1), prompt });
  return [...turn.end(), ...events.map(turn.event)];
}
