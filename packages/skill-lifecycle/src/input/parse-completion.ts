import { MemError } from "@mem/core";
import { type JsonFields, jsonFields } from "../json-fields.js";
import type { Completion, CompletionStatus, Procedure, ToolCall } from "./completion.js";

const STATUSES: readonly [CompletionStatus, RegExp][] = [
  ["success", /^(?:success|succeeded|completed?)$/],
  ["failed", /^(?:failed|failure|error|aborted|cancell?ed)$/],
  ["timeout", /^time(?:d[-_ ])?out$/],
];

/** Checks a completion in the snake_case JSON that `mem skills trigger` reads. Throws `invalid_input`. */
export function parseCompletion(json: unknown): Completion {
  const fields = inputFields(json, "completion");
  const spelling = fields.text("completion_status")?.trim().toLowerCase() ?? "";
  const status = STATUSES.find(([, spellings]) => spellings.test(spelling))?.[0];
  if (!status) throw fields.invalid("completion_status", '"success", "failed" or "timeout"');
  const calls = fields.value("tool_calls");
  return {
    status,
    toolCalls: Array.isArray(calls) ? calls.map(parseToolCall) : (fields.count("tool_calls") ?? 0),
    summary: fields.text("transcript_summary"),
    sessionId: fields.text("session_id"),
    runId: fields.text("run_id"),
    multiDomain: fields.flag("multi_domain"),
    errorRecovery: fields.flag("has_error_recovery"),
    force: fields.flag("manual_trigger"),
    name: fields.text("skill_name"),
    tags: fields.list("tags"),
    procedure: parseProcedure(json),
  };
}

/** Checks the `description`, `steps` and `pitfalls` of a JSON object. Throws `invalid_input`. */
export function parseProcedure(json: unknown): Partial<Procedure> {
  const fields = inputFields(json, "procedure");
  return {
    description: fields.text("description"),
    steps: fields.list("steps", "\n"),
    pitfalls: fields.list("pitfalls", "\n"),
  };
}

function parseToolCall(json: unknown, index: number): ToolCall {
  if (typeof json === "string") return { name: json };
  const fields = inputFields(json, `tool call ${index + 1}`);
  const name = fields.text("name");
  if (!name) throw fields.invalid("name", "the tool's name");
  return { name, input: fields.value("input"), failed: fields.flag("failed"), error: fields.text("error") };
}

function inputFields(json: unknown, what: string): JsonFields {
  return jsonFields(json, (problem) => new MemError("invalid_input", `Invalid ${what}: ${problem}`));
}
