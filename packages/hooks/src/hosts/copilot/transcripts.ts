import type { HookEvent } from "../../hook-event.js";
import { type Json, recordOf, textOf } from "../../json-values.js";
import type { Turn } from "../../transcripts/turn.js";
import { typedText } from "../../transcripts/typed-text.js";
import type { HostTranscripts, TranscriptFacts } from "../contract.js";
import { toCalls, toResult } from "./tools.js";

export const copilotTranscripts: HostTranscripts = {
  owns: (row) => "data" in row && /^\w+\.\w/.test(textOf(row.type) ?? ""),
  describe: (row) => (row.type === "session.start" ? factsOf(recordOf(row.data)) : undefined),
  createReader: (turn) => ({ read: (row) => readRow(row, turn) }),
  folders: async ({ env, home }) => [{ path: `${env.COPILOT_HOME || `${home}/.copilot`}/session-state` }],
};

function factsOf({ sessionId, context }: Json): TranscriptFacts {
  return { sessionId: textOf(sessionId), cwd: textOf(recordOf(context).cwd) };
}

function readRow(row: Json, turn: Turn): HookEvent[] {
  const data = recordOf(row.data);
  const [id, text, agent_id] = [textOf(row.id), textOf(data.content) ?? "", textOf(row.agentId)];
  switch (row.type) {
    case "session.start": {
      const { sessionId, cwd } = factsOf(data);
      turn.place = { session_id: sessionId, cwd };
      return [];
    }
    case "user.message": {
      // A message with a source comes from another agent, a skill or the client.
      const prompt = agent_id || (data.source ?? "user") !== "user" ? "" : typedText(text);
      if (prompt === "") return [];
      turn.recorder?.prompt(id, prompt);
      return [...turn.end(), turn.event({ hook_event_name: "UserPromptSubmit", prompt })];
    }
    case "assistant.message":
      if (agent_id) return [];
      turn.said(text);
      turn.recorder?.reply(id, text);
      return [];
    case "tool.execution_start": {
      const event = turn.event({ hook_event_name: "PreToolUse", tool_use_id: textOf(data.toolCallId), agent_id });
      return turn.called(data.toolCallId, toCalls(event, textOf(data.toolName) ?? "", data.arguments));
    }
    case "tool.execution_complete":
      return readResult(data, turn);
    case "session.compaction_complete":
      return [turn.event({ hook_event_name: "SessionStart", source: "compact" })];
    default:
      return [];
  }
}

function readResult({ toolCallId, success, result, error }: Json, turn: Turn): HookEvent[] {
  const calls = turn.answered(toolCallId);
  const { code, message } = recordOf(error);
  if (!calls[0] || /^(?:denied|rejected|abort|cancel|timeout)/.test(textOf(code) ?? "")) return [];
  // `content` also holds what hooks added.
  const { detailedContent, content } = recordOf(result);
  const outcome =
    success === false
      ? { tool_response: textOf(message) ?? "", exit_code: 1 }
      : toResult(calls[0], textOf(detailedContent ?? content) ?? "");
  const output = textOf(outcome.tool_response);
  if (output !== undefined) turn.recorder?.result(calls, output, Boolean(outcome.exit_code));
  return calls.map((call) => ({ ...call, hook_event_name: "PostToolUse", ...outcome }));
}
