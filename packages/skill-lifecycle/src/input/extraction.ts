import { MemError, maskSecrets } from "@mem/core";
import * as z from "zod/mini";
import { shortSha256 } from "../hash.js";
import { count, type Fail, flag, formatTime, list, readFields, text, time } from "../json-fields.js";
import { distill } from "../procedure/distill.js";
import { cleanProcedure } from "../procedure/skill-text.js";
import { fingerprintOf } from "../recognize/fingerprint.js";
import { chosenName, generatedName, slugOf } from "../recognize/names.js";
import type { Workspace } from "../workspace.js";
import type { Completion, CompletionStatus, Procedure } from "./completion.js";
import { complexityScore } from "./complexity.js";
import { DIRECTIVE, parseDirective } from "./directive.js";
import { countCalls, listedCalls } from "./tool-calls.js";

const SUMMARY_CHARACTERS = 4000;
const MAX_TAGS = 20;

/** All that may be stored of a completion. Nothing past this point sees its summary, ids or tool calls. */
export interface Extraction {
  name: string;
  /** A person chose the name. */
  named: boolean;
  forced: boolean;
  run: string;
  sessionHash: string;
  toolCalls: number;
  complexity: number;
  time: Date;
  fingerprint: string;
  tags: string[];
  procedure: Partial<Procedure>;
}

export function checkStatus(status: CompletionStatus): void {
  if (["success", "failed", "timeout"].includes(status)) return;
  throw new MemError("invalid_argument", `The status must be "success", "failed" or "timeout", not "${status}".`);
}

export function runKey(runId: string | undefined): string {
  return shortSha256(`run\n${runId || crypto.randomUUID()}`, 12);
}

export function maskedTask(summary = ""): string {
  return maskSecrets(summary.replace(DIRECTIVE, " ")).slice(0, SUMMARY_CHARACTERS).trim();
}

export function toExtraction({ settings, now }: Workspace, completion: Completion, root?: string): Extraction {
  checkStatus(completion.status);
  const toolCalls = completion.toolCalls === undefined ? Number.NaN : countCalls(completion.toolCalls);
  if (!Number.isSafeInteger(toolCalls) || toolCalls < 0) {
    throw new MemError("invalid_argument", "toolCalls must be a whole number from 0, or a list of calls.");
  }
  const { sessionId, runId, summary = "" } = completion;
  const directive = parseDirective(summary);
  const task = maskedTask(summary);
  const tags = [...new Set(completion.tags)].slice(0, MAX_TAGS).map((tag) => maskSecrets(tag).slice(0, 64));
  const supplied = cleanProcedure(completion.procedure ?? {});
  const distilled = settings.distill ? cleanProcedure(distill(task, listedCalls(completion.toolCalls), root)) : {};
  // Subagents share their parent's session id, so that alone does not identify a run.
  const run = runKey(runId || (sessionId && JSON.stringify([sessionId, task, tags, toolCalls, completion.status])));
  const subject = task || supplied.description || tags.join(" ");
  const name = completion.name?.trim() || directive?.name;
  return {
    name: name ? chosenName(name) : generatedName(subject, tags, run),
    named: Boolean(name),
    forced: completion.force === true || directive !== undefined,
    run,
    sessionHash: sessionId ? shortSha256(sessionId) : "",
    toolCalls,
    complexity: complexityScore(completion),
    time: now(),
    fingerprint: fingerprintOf(subject, tags),
    tags,
    procedure: { ...distilled, ...supplied },
  };
}

/** The original's queue entry, with our own fields after its. */
export function formatExtraction(extraction: Extraction): Record<string, unknown> {
  return {
    action: extraction.forced ? "manual_extract" : "extract",
    skill_name: extraction.name,
    session_id: extraction.sessionHash,
    tool_calls: extraction.toolCalls,
    complexity_score: extraction.complexity,
    timestamp: formatTime(extraction.time),
    named: extraction.named,
    run: extraction.run,
    fingerprint: extraction.fingerprint,
    tags: extraction.tags,
    ...extraction.procedure,
  };
}

const QUEUE_ENTRY = z.object({
  skill_name: text,
  named: flag,
  action: text,
  run: text,
  session_id: text,
  timestamp: time,
  tool_calls: count,
  complexity_score: count,
  fingerprint: text,
  tags: list(),
  description: text,
  steps: list(),
  pitfalls: list(),
});
/** An entry without a `run` is known by its time as the file spells it. */
const TYPED_TIME = z.object({ timestamp: text });

export function readExtraction(entry: unknown, fail: Fail, now: Date): Extraction {
  const fields = readFields(QUEUE_ENTRY, entry, fail);
  const name = fields.skill_name ?? "";
  if (slugOf(name) === "") throw fail('"skill_name" must be a name.');
  return {
    name: chosenName(name),
    named: fields.named ?? true,
    forced: fields.action === "manual_extract",
    run: fields.run ?? runKey(JSON.stringify([name, fields.session_id, readFields(TYPED_TIME, entry, fail).timestamp])),
    sessionHash: fields.session_id ?? "",
    toolCalls: fields.tool_calls ?? 0,
    complexity: fields.complexity_score ?? 0,
    time: fields.timestamp ?? now,
    fingerprint: fields.fingerprint ?? "",
    tags: fields.tags ?? [],
    procedure: cleanProcedure({
      description: fields.description,
      steps: fields.steps,
      pitfalls: fields.pitfalls,
    }),
  };
}
