import { MemError } from "@mem/core";
import { baseName, fileError, isRecord } from "@mem/core/internal";
import { parseYamlMap, readFields, type YamlFields } from "@mem/core/internal/formats";
import type { WorkFile } from "../work-file.js";
import { type Completion, completionOf } from "./layouts.js";
import type { WorkItem } from "./read-item.js";
import { isSuccess, labelledValue, parseTime } from "./status.js";

/** Where the work began, as far as its files say. */
export interface WorkStart {
  commit?: string;
  time?: Date;
}

const COMMIT_KEYS = ["start_commit", "started_commit", "start_sha", "base_commit", "baseline_commit", "commit"];
const TIME_KEYS = ["started_at", "started", "start_time", "start_date", "start"];

/** Throws `work_incomplete` when the state file says so. Other signals go stale, so they only lead to a question. */
export function verifyExecution(item: WorkItem, stateFile: string): { completion: Completion; start: WorkStart } {
  const isState = (path: string): boolean => path === stateFile || path.endsWith(`/${stateFile}`);
  const unreadable = item.diagnostics.find(({ file }) => isState(file));
  if (unreadable) throw fileError(unreadable.code, unreadable.file, unreadable.message, unreadable.line);
  const [state] = item.files.filter(({ path }) => isState(path)).sort((a, b) => a.path.length - b.path.length);
  if (state) return readState(state, item.id);
  const completion = completionOf(item.files) ?? { complete: false, signal: "nothing in it says that it is complete" };
  return { completion, start: { time: reportedStart(item.files) } };
}

function readState({ path, text }: WorkFile, id: string): { completion: Completion; start: WorkStart } {
  const fields = readFields(parseYamlMap(text, { file: path }), { file: path });
  const status = fields.text("status") ?? fields.text("aggregate_state") ?? fields.text("state");
  if (!isSuccess(status)) {
    const found = status === undefined ? "has no status" : `has the status "${status}"`;
    const message = `${id} is not complete: ${path} ${found}. Finish the work, or set "status: complete" there.`;
    throw new MemError("work_incomplete", message, { file: path });
  }
  const subtasks = subtasksOf(fields);
  const done = subtasks.filter((subtask) =>
    isSuccess(String(isRecord(subtask) ? (subtask.status ?? subtask.state) : subtask)),
  );
  return {
    completion: { complete: true, signal: `${baseName(path)} says "${status}"`, subtasks: done.length || undefined },
    start: { commit: startCommit(fields), time: startTime(fields, subtasks) },
  };
}

function subtasksOf(fields: YamlFields): unknown[] {
  const subtasks = fields.value("subtasks");
  return typeof subtasks === "object" && subtasks !== null ? Object.values(subtasks) : [];
}

function startCommit(fields: YamlFields): string | undefined {
  const key = COMMIT_KEYS.find((name) => fields.value(name) !== undefined);
  const commit = key && fields.text(key)?.trim();
  // It becomes a git argument, so it must be a hash and nothing else.
  if (key && commit && !/^[\da-f]{4,64}$/i.test(commit)) throw fields.invalid(key, "a commit hash");
  return commit || undefined;
}

function startTime(fields: YamlFields, subtasks: unknown[]): Date | undefined {
  const key = TIME_KEYS.find((name) => fields.value(name) !== undefined);
  if (key) {
    const time = parseTime(fields.text(key));
    if (!time) throw fields.invalid(key, "a time such as 2026-04-03T09:00:00Z");
    return time;
  }
  const starts = subtasks
    .filter(isRecord)
    .flatMap(({ started, started_at }) => parseTime(String(started ?? started_at)) ?? []);
  return starts.sort((a, b) => a.getTime() - b.getTime())[0];
}

function reportedStart(files: readonly WorkFile[]): Date | undefined {
  const records = files.filter(({ path }) => /^(?:status\.ya?ml|execution-report.*\.md)$/i.test(baseName(path)));
  return records.flatMap(({ text }) => parseTime(labelledValue(text, "started(?:_at)?")) ?? [])[0];
}
