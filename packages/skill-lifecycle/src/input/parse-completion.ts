import { MemError } from "@mem/core";
import * as z from "zod/mini";
import { count, type Fail, flag, list, readFields, text } from "../json-fields.js";
import type { Completion, CompletionStatus, Procedure, ToolCall } from "./completion.js";

const STATUSES: readonly [CompletionStatus, RegExp][] = [
  ["success", /^(?:success|succeeded|completed?)$/],
  ["failed", /^(?:failed|failure|error|aborted|cancell?ed)$/],
  ["timeout", /^time(?:d[-_ ])?out$/],
];

const COMPLETION = z.object({
  completion_status: text,
  tool_calls: z.optional(z.union([z.array(z.unknown()), count], "a whole number from 0, or a list of calls")),
  transcript_summary: text,
  session_id: text,
  run_id: text,
  multi_domain: flag,
  has_error_recovery: flag,
  manual_trigger: flag,
  skill_name: text,
  tags: list(),
});
const PROCEDURE = z.object({ description: text, steps: list("\n"), pitfalls: list("\n") });
const TOOL_CALL = z.object({ name: text, input: z.optional(z.unknown()), failed: flag, error: text });

/** Checks a completion in the snake_case JSON that `mem skills trigger` reads. Throws `invalid_input`. */
export function parseCompletion(json: unknown): Completion {
  const fail = inInput("completion");
  const fields = readFields(COMPLETION, json, fail);
  const spelling = fields.completion_status?.trim().toLowerCase() ?? "";
  const status = STATUSES.find(([, spellings]) => spellings.test(spelling))?.[0];
  if (!status) throw fail('"completion_status" must be "success", "failed" or "timeout".');
  return {
    status,
    toolCalls: Array.isArray(fields.tool_calls) ? fields.tool_calls.map(parseToolCall) : (fields.tool_calls ?? 0),
    summary: fields.transcript_summary,
    sessionId: fields.session_id,
    runId: fields.run_id,
    multiDomain: fields.multi_domain,
    errorRecovery: fields.has_error_recovery,
    force: fields.manual_trigger,
    name: fields.skill_name,
    tags: fields.tags,
    procedure: parseProcedure(json),
  };
}

/** Checks the `description`, `steps` and `pitfalls` of a JSON object. Throws `invalid_input`. */
export function parseProcedure(json: unknown): Partial<Procedure> {
  return readFields(PROCEDURE, json, inInput("procedure"));
}

function parseToolCall(json: unknown, index: number): ToolCall {
  if (typeof json === "string") return { name: json };
  const fail = inInput(`tool call ${index + 1}`);
  const { name, ...call } = readFields(TOOL_CALL, json, fail);
  if (!name) throw fail(`"name" must be the tool's name.`);
  return { name, ...call };
}

function inInput(what: string): Fail {
  return (problem) => new MemError("invalid_input", `Invalid ${what}: ${problem}`);
}
