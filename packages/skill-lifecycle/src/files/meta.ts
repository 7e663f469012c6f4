import type { Storage } from "@mem/core";
import { fileError, foldKey, readText, updateText } from "@mem/core/internal";
import { formatTime, type JsonFields, jsonFields } from "../json-fields.js";
import { META_FILE, PROMOTION_FILE } from "../workspace.js";
import { formatMergeable, parseMergeable } from "./mergeable-json.js";

/** `meta.json`: the original tool's fields and ours. */
export interface Meta {
  created: Date;
  lastUsed?: Date;
  /** When it was last restored or demoted, which restarts its idle time. */
  reopened?: Date;
  /** Set on a draft from the first step of its promotion. From then on, uses count on the promoted copy. */
  promotedAt?: Date;
  complexity: number;
  invocationCount: number;
  failureCount: number;
  /** Since promotion, oldest first: `s` for a success and `f` for a failure. */
  recentOutcomes: string;
  tags: string[];
  named: boolean;
  pinned: boolean;
  fingerprints: string[];
  /** The wordings of the drafts that were merged into it. */
  confirmed: string[];
  sourceRun?: string;
  runs: string[];
  /** Those of `runs` that counted as failures. */
  failedRuns: string[];
  /** Of the `SKILL.md` that we last wrote, to tell whether a person has edited it. */
  skillHash?: string;
}

/** Fields to set, by their names in the file. `undefined` removes one. */
export type MetaPatch = Record<string, unknown>;

export function fileFields(json: unknown, file: string): JsonFields {
  return jsonFields(json, (problem) => fileError("invalid_field", file, problem));
}

export function parseMeta(text: string, file: string): Meta {
  const fields = fileFields(parseMergeable(text, file), file);
  const created = fields.time("created");
  if (!created) throw fields.invalid("created", "a time such as 2026-03-01T09:30:00");
  return {
    created,
    lastUsed: fields.time("last_used"),
    reopened: fields.time("reopened_at"),
    promotedAt: fields.time("promoted_at"),
    complexity: fields.count("complexity") ?? 0,
    invocationCount: fields.count("invocation_count") ?? 0,
    failureCount: fields.count("failure_count") ?? 0,
    recentOutcomes: fields.text("recent_outcomes") ?? "",
    tags: fields.list("tags") ?? [],
    named: fields.flag("named") ?? false,
    pinned: fields.flag("pinned") ?? false,
    fingerprints: (fields.list("fingerprints") ?? []).slice(0, 100),
    confirmed: (fields.list("confirmed_fingerprints") ?? []).slice(-100),
    sourceRun: fields.text("source_run"),
    runs: fields.list("runs") ?? [],
    failedRuns: fields.list("failed_runs") ?? [],
    skillHash: fields.text("skill_hash"),
  };
}

/** The original tool leaves `meta.json` behind on promotion, and a person may add a folder with only a `SKILL.md`. */
export async function impliedMeta(storage: Storage, folder: string, modifiedAt: Date): Promise<string> {
  const file = `${folder}/${PROMOTION_FILE}`;
  const fields = fileFields(parseMergeable((await readText(storage, file)) ?? "{}", file), file);
  return formatMergeable({
    created: formatTime(fields.time("original_created") ?? modifiedAt),
    invocation_count: fields.count("final_invocation_count") ?? 0,
  });
}

/** Keeps unknown fields, and the spelling of known ones. */
export function patchMeta(text: string, file: string, patch: MetaPatch): string {
  const json = parseMergeable(text, file) as Record<string, unknown>;
  const spellings = new Map(Object.keys(json).map((key) => [foldKey(key), key]));
  const changes = Object.entries(patch).map(([key, value]) => [spellings.get(foldKey(key)) ?? key, value]);
  return formatMergeable({ ...json, ...Object.fromEntries(changes) });
}

/** Changes `meta.json` atomically and returns the result, or `undefined` if the skill has moved away. */
export async function updateMeta(
  storage: Storage,
  skill: { folder: string; impliedMeta?: string },
  change: (meta: Meta) => MetaPatch | undefined,
): Promise<Meta | undefined> {
  const file = `${skill.folder}/${META_FILE}`;
  let result: Meta | undefined;
  await updateText(storage, file, (current) => {
    const text = current ?? skill.impliedMeta;
    result = undefined;
    if (text === undefined) return undefined;
    const patch = change(parseMeta(text, file));
    const next = patch ? patchMeta(text, file, patch) : current;
    result = parseMeta(next ?? text, file);
    return next;
  });
  return result;
}
