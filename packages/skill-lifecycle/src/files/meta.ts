import type { Storage } from "@mem/core";
import { fileError, readText, respellKeys, updateText } from "@mem/core/internal";
import * as z from "zod/mini";
import { A_TIME, count, flag, formatTime, inFile, list, readFields, text, time } from "../json-fields.js";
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

const META_FIELDS = z.object({
  created: time,
  last_used: time,
  reopened_at: time,
  promoted_at: time,
  complexity: count,
  invocation_count: count,
  failure_count: count,
  recent_outcomes: text,
  tags: list(),
  named: flag,
  pinned: flag,
  fingerprints: list(),
  confirmed_fingerprints: list(),
  source_run: text,
  runs: list(),
  failed_runs: list(),
  skill_hash: text,
});
const PROMOTION_FIELDS = z.object({ original_created: time, final_invocation_count: count });

export function parseMeta(source: string, file: string): Meta {
  const fields = readFields(META_FIELDS, parseMergeable(source, file), inFile(file));
  if (!fields.created) throw fileError("invalid_field", file, `"created" must be ${A_TIME}.`);
  return {
    created: fields.created,
    lastUsed: fields.last_used,
    reopened: fields.reopened_at,
    promotedAt: fields.promoted_at,
    complexity: fields.complexity ?? 0,
    invocationCount: fields.invocation_count ?? 0,
    failureCount: fields.failure_count ?? 0,
    recentOutcomes: fields.recent_outcomes ?? "",
    tags: fields.tags ?? [],
    named: fields.named ?? false,
    pinned: fields.pinned ?? false,
    fingerprints: (fields.fingerprints ?? []).slice(0, 100),
    confirmed: (fields.confirmed_fingerprints ?? []).slice(-100),
    sourceRun: fields.source_run,
    runs: fields.runs ?? [],
    failedRuns: fields.failed_runs ?? [],
    skillHash: fields.skill_hash,
  };
}

/** The original tool leaves `meta.json` behind on promotion, and a person may add a folder with only a `SKILL.md`. */
export async function impliedMeta(storage: Storage, folder: string, modifiedAt: Date): Promise<string> {
  const file = `${folder}/${PROMOTION_FILE}`;
  const fields = readFields(
    PROMOTION_FIELDS,
    parseMergeable((await readText(storage, file)) ?? "{}", file),
    inFile(file),
  );
  return formatMergeable({
    created: formatTime(fields.original_created ?? modifiedAt),
    invocation_count: fields.final_invocation_count ?? 0,
  });
}

/** Keeps unknown fields, and the spelling of known ones. */
export function patchMeta(source: string, file: string, patch: MetaPatch): string {
  const json = parseMergeable(source, file) as MetaPatch;
  return formatMergeable({ ...json, ...(respellKeys(patch, Object.keys(json)) as MetaPatch) });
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
    const source = current ?? skill.impliedMeta;
    result = undefined;
    if (source === undefined) return undefined;
    const patch = change(parseMeta(source, file));
    const next = patch ? patchMeta(source, file, patch) : current;
    result = parseMeta(next ?? source, file);
    return next;
  });
  return result;
}
