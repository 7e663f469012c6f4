import type { MemorySettings } from "../config/config.js";
import { parseDay } from "../dates.js";
import { type Diagnostic, fileError, toDiagnostic } from "../diagnostic.js";
import { MemError } from "../errors.js";
import { parseCachedFor } from "../files/parse-cache.js";
import { baseName } from "../storage/paths.js";
import type { Storage } from "../storage/storage.js";
import { foldKey, isRecord } from "../values.js";
import { readFields } from "../yaml/fields.js";
import { parseYamlMap } from "../yaml/parse.js";
import { TRACKER_SUFFIX } from "./layout.js";
import { settleTracker } from "./merged-tracker.js";

/** A conversation or work item that cited a memory. */
export interface Referrer {
  /** `conversation_id`, or the project's `unitOfWork`, such as `spec`. */
  kind: string;
  id: string;
  count: number;
  /** `YYYY-MM-DD`. */
  last: string;
  /** How the memory was used. */
  context?: string;
}

/** A `{slug}.refs.yml` file. */
export interface Tracker {
  /** From the file name. */
  slug: string;
  path: string;
  /** Every reference so far, including those of referrers that left the list. */
  references: number;
  /** `YYYY-MM-DD`. */
  lastReferenced?: string;
  /** A copy of the memory's strength, which is the one that counts. */
  strength?: number;
  /** The top referrers, in the file's order. */
  recentReferences: Referrer[];
}

export const CONVERSATION_KEY = "conversation_id";
/** The keys of a referrer beside the one that names it. */
export const REFERRER_KEYS: readonly string[] = ["count", "last", "context"];

/** Throws for a damaged tracker, which must be reported and never reset. */
export function parseTracker(text: string, path: string): Tracker {
  const map = parseYamlMap(settleTracker(text).text, { file: path });
  const fields = readFields(map, { file: path });
  const references = fields.count("references");
  if (references === undefined)
    throw fileError("invalid_field", path, 'there is no "references" count. Restore it from git.');
  const items = fields.value("recent_references") ?? [];
  if (!Array.isArray(items)) throw fields.invalid("recent_references", "a list");
  const recentReferences = items.map((item, i) => {
    const referrer = readReferrer(item);
    if (referrer) return referrer;
    const message = `entry ${i + 1} of "recent_references" needs a source, a whole "count" and a "last" date written YYYY-MM-DD. Correct it, or restore the file from git.`;
    throw fileError("invalid_field", path, message, (map.entries.get("recentreferences")?.firstLine ?? 0) + 1);
  });
  return {
    slug: baseName(path).slice(0, -TRACKER_SUFFIX.length),
    path,
    references,
    lastReferenced: fields.day("last_referenced"),
    strength: fields.count("strength"),
    recentReferences,
  };
}

function readReferrer(item: unknown): Referrer | undefined {
  if (!isRecord(item)) return undefined;
  const keys = Object.keys(item);
  const spelled = (name: string): string | undefined => keys.find((key) => foldKey(key) === foldKey(name));
  const text = (key: string | undefined): string => {
    const value = key === undefined ? null : item[key];
    return typeof value === "object" ? "" : String(value);
  };
  const kind = spelled(CONVERSATION_KEY) ?? keys.find((key) => !REFERRER_KEYS.includes(foldKey(key)));
  const [count = "", day = "", context] = REFERRER_KEYS.map((name) => text(spelled(name)));
  const [id, last] = [text(kind), parseDay(day)];
  if (kind === undefined || id === "" || last === undefined || !/^\d{1,15}$/.test(count.trim())) return undefined;
  const usualKind = foldKey(kind) === foldKey(CONVERSATION_KEY) ? CONVERSATION_KEY : kind;
  return { kind: usualKind, id, count: Number(count), last, ...(context && { context }) };
}

export async function loadTrackers(
  storage: Storage,
  settings: MemorySettings,
): Promise<{ trackers: Tracker[]; diagnostics: Diagnostic[] }> {
  const trackers: Tracker[] = [];
  const diagnostics: Diagnostic[] = [];
  const all = await storage.list(settings.referenceTracking.trackingDir);
  const entries = all.filter(({ path }) => path.endsWith(TRACKER_SUFFIX));
  for (const file of await parseCachedFor(storage)({ kind: "trackers", storage, entries, parse: parseTracker })) {
    if ("value" in file) {
      trackers.push({
        ...file.value,
        recentReferences: file.value.recentReferences.map((referrer) => ({ ...referrer })),
      });
      continue;
    }
    if (!MemError.is(file.error) || file.error.file !== file.path) throw file.error;
    diagnostics.push(toDiagnostic(file.path, file.error));
  }
  return { trackers, diagnostics };
}
