import { parseUtcTimestamp } from "../dates.js";
import { foldKey, isRecord, parseBoolean } from "../values.js";
import {
  CAUSE_KINDS,
  CONFIDENCES,
  type Experience,
  SIGNAL_FIELDS,
  type Signals,
  STATUSES,
  type TaskSignature,
  TRIGGERS,
  type Verdict,
} from "./experience.js";

type Fields = Record<string, unknown>;

/** A run, a verdict on an earlier run, or the reason why the line is neither. */
export type ParsedLine =
  | { run: Experience }
  | { id: string; corrects: string; skill: string; signature?: TaskSignature; verdict: Verdict }
  | { damage: string };

const SIGNALS = Object.entries(SIGNAL_FIELDS) as [keyof Signals, string][];
const NO_FIELDS: Fields = {};

export function parseLine(line: string): ParsedLine {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    return { damage: "it is not valid JSON" };
  }
  if (!isRecord(json)) return { damage: "it is not a JSON object" };
  const fields = respelled(json);
  const skill = textOf(fields.skill);
  if (!skill) return { damage: 'it has no "skill"' };
  const verdict = readVerdict(fields);
  if (!verdict) return { damage: `"outcome.status" is not one of ${STATUSES.join(", ")}` };
  const corrects = textOf(fields.corrects);
  const id = textOf(fields.id) ?? "";
  if (corrects) {
    const signature = isRecord(fields.task_signature) ? readSignature(fields) : undefined;
    return { id, corrects, skill, signature, verdict };
  }
  const ts = parseUtcTimestamp(textOf(fields.ts) ?? "");
  if (!ts) return { damage: '"ts" is not a time such as 2026-03-25T14:30:00+09:00' };

  const run = verdict as Experience;
  run.id = id;
  run.ts = ts;
  run.skill = skill;
  run.trigger = choiceOf(fields.trigger, TRIGGERS) ?? "user_explicit";
  run.signature = readSignature(fields);
  run.terms = textOf(fields.task_terms)?.split(" ") ?? [];
  run.context = isRecord(fields.context) ? fields.context : {};
  return { run };
}

function readSignature(fields: Fields): TaskSignature {
  const { intent, scale, domain, keywords } = section(fields.task_signature);
  return {
    intent: wordOf(intent),
    scale: wordOf(scale),
    domain: textOf(domain) ?? "",
    keywords: listOf(keywords) ?? [],
  };
}

function readVerdict(fields: Fields): Verdict | undefined {
  const outcome = typeof fields.outcome === "string" ? { status: fields.outcome } : section(fields.outcome);
  const status = choiceOf(outcome.status, STATUSES);
  if (!status) return undefined;
  const [signals, metrics] = [section(outcome.signals), section(fields.metrics)];
  const [cause, observed] = [section(fields.cause), section(fields.observed)];
  const verdict: Verdict = { status, signals: {}, metrics: {} };
  for (const [name, field] of SIGNALS) if (signals[field] && parseBoolean(signals[field])) verdict.signals[name] = true;
  put(verdict.metrics, "durationSec", amountOf(metrics.duration_sec));
  put(verdict.metrics, "tokensUsed", amountOf(metrics.tokens_used));
  put(verdict.metrics, "toolCalls", amountOf(metrics.tool_calls));
  put(verdict, "confidence", choiceOf(outcome.confidence, CONFIDENCES));
  put(verdict, "feedback", textOf(outcome.user_feedback));
  put(verdict, "error", textOf(observed.error));
  put(verdict, "files", listOf(observed.files));
  put(verdict, "commands", listOf(observed.commands));
  put(verdict, "dirtyAtStart", parseBoolean(observed.dirty_at_start));
  const kind = choiceOf(cause.kind, CAUSE_KINDS);
  if (kind) {
    verdict.cause = { kind };
    put(verdict.cause, "subject", textOf(cause.subject));
  }
  return verdict;
}

function put<T, Key extends keyof T>(target: T, key: Key, value: T[Key] | undefined): void {
  if (value !== undefined) target[key] = value;
}

const KEYS = new Map(
  `id ts skill trigger corrects task_signature intent scale domain keywords task_terms context outcome status signals
  user_feedback confidence metrics duration_sec tokens_used tool_calls cause kind subject observed error files commands
  dirty_at_start ${Object.values(SIGNAL_FIELDS).join(" ")}`
    .split(/\s+/)
    .map((key) => [foldKey(key), key]),
);
const SPELLINGS: ReadonlySet<string> = new Set(KEYS.values());

/** Lines are often written by hand or by a model, so `Skill` and `taskSignature` count too. */
function respelled(fields: Fields): Fields {
  for (const key in fields) {
    const proper = SPELLINGS.has(key) ? undefined : KEYS.get(foldKey(key));
    if (proper) fields[proper] ??= fields[key];
  }
  return fields;
}

function section(value: unknown): Fields {
  return isRecord(value) ? respelled(value) : NO_FIELDS;
}

function textOf(value: unknown): string | undefined {
  if (typeof value === "number") return String(value);
  return (typeof value === "string" && value.trim()) || undefined;
}

function wordOf(value: unknown): string {
  return textOf(value)?.toLowerCase().replace(/[-\s]/g, "_") ?? "";
}

function choiceOf<T extends string>(value: unknown, choices: readonly T[]): T | undefined {
  if (value === undefined || choices.includes(value as T)) return value as T | undefined;
  const word = wordOf(value);
  return choices.find((choice) => choice === word);
}

function listOf(value: unknown): string[] | undefined {
  const items = typeof value === "string" ? value.split(",") : value;
  return Array.isArray(items) ? items.map(textOf).filter((item) => item !== undefined) : undefined;
}

function amountOf(value: unknown): number | undefined {
  const amount = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof amount === "number" && Number.isFinite(amount) && amount >= 0 ? amount : undefined;
}
