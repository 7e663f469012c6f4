import { foldKey, isRecord, MemError } from "@mem/core/internal";
import { fieldOf, isListKind, type ValueKind } from "../../files/field-table.js";
import type { Entry } from "../../files/front-matter.js";
import { readValue as readFileValue } from "../../files/values.js";
import { TRIGGER_EVENTS } from "../../trigger-memory.js";

/** One memory of a manifest: its front matter fields under their names on disk, and its body. */
export interface ManifestMemory {
  name: string;
  description: string;
  events: string[];
  /** Its moments in literals, beside or instead of the patterns. */
  when?: unknown;
  trigger_prompt?: string;
  trigger_pretool?: string[];
  trigger_pretool_content?: string[];
  trigger_pretool_content_not?: string[];
  trigger_session?: boolean;
  inject?: string;
  enforce?: string;
  examples_fire?: string[];
  examples_silent?: string[];
  /** A path in the repository, or `auto-memory:<project>/<file>`. */
  source?: string;
  source_hash?: string;
  /** For a merged memory, `<hash> <source>` of each part. */
  merged_sources?: string[];
  body: string;
  /** Any other field is written as it is. */
  [field: string]: unknown;
}

/** The memories that one run of crystallize writes. */
export interface Manifest {
  memories: ManifestMemory[];
}

const MOST_MEMORIES = 2000;
const NOT_TEXT = /^(?:trigger_session|trigger_posttool_exit|match_printed|disabled|fire_cadence)$/;
const OWN_KINDS = new Map<string, ValueKind>([
  ["body", "text"],
  ["merged_sources", "examples"],
]);

/** Checks the shape of parsed JSON, and evens out key spellings and one-item lists. Throws `invalid_input`. */
export function readManifest(input: unknown): Manifest {
  // The output of the lint command holds a manifest too.
  const manifest = isRecord(input) && isRecord(input.manifest) ? input.manifest : input;
  const memories = isRecord(manifest) ? manifest.memories : undefined;
  if (!Array.isArray(memories)) throw invalid('A manifest is a JSON object of the form { "memories": [ … ] }.');
  if (memories.length > MOST_MEMORIES) throw invalid(`A manifest holds at most ${MOST_MEMORIES} memories. Split it.`);
  return { memories: memories.map(readMemory) };
}

/** The sources that a memory was made from, with the hash that each had then. */
export function sourcesOf(memory: ManifestMemory): { source: string; hash: string }[] {
  const merged = (memory.merged_sources ?? []).map((entry) => {
    const [hash = "", ...source] = entry.split(" ");
    return { source: source.join(" "), hash };
  });
  return memory.source_hash ? [{ source: memory.source ?? "", hash: memory.source_hash }, ...merged] : merged;
}

export function textList(value: unknown): string[] {
  return Array.isArray(value) ? value.map(String) : typeof value === "string" && value !== "" ? [value] : [];
}

function readMemory(item: unknown, index: number): ManifestMemory {
  const place = `memories[${index}]`;
  if (!isRecord(item)) throw invalid(`${place} must be an object with a name, a description, events and a body.`);
  const fields = Object.entries(item)
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([typed, value]) => {
      const key = fieldOf(typed)?.key ?? [...OWN_KINDS.keys()].find((own) => foldKey(own) === foldKey(typed)) ?? typed;
      return [key, readValue(key, value, place)];
    });
  const given = Object.fromEntries(fields);
  const events = textList(given.events).map(
    (typed) => TRIGGER_EVENTS.find((event) => foldKey(event) === foldKey(typed)) ?? typed,
  );
  return { name: "", description: "", ...given, events, body: given.body ?? "" };
}

function readValue(key: string, value: unknown, place: string): unknown {
  const kind = fieldOf(key)?.kind ?? OWN_KINDS.get(key);
  if (kind === undefined) return value;
  if (!isListKind(kind)) {
    if (typeof value === "string" || (NOT_TEXT.test(key) && typeof value !== "object")) return value;
    throw invalid(`${place}.${key} must be text.`);
  }
  // One text is read as the same line of a trigger file would be.
  if (typeof value === "string") return textList(readFileValue(lineOf(key, value), kind));
  if (Array.isArray(value) && value.every((entry) => typeof entry === "string")) return value;
  throw invalid(`${place}.${key} must be a list of texts.`);
}

function lineOf(key: string, inline: string): Entry {
  return { key, inline, line: 1, lastLine: 1, indent: 0, form: "plain", lines: [] };
}

function invalid(message: string): MemError {
  return new MemError("invalid_input", message);
}
