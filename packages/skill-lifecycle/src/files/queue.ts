import { fileError, readText, updateText } from "@mem/core/internal";
import { parseJson } from "@mem/core/internal/formats";
import * as z from "zod/mini";
import { type Extraction, formatExtraction, readExtraction } from "../input/extraction.js";
import { flag, formatJson, inFile, readFields } from "../json-fields.js";
import type { Workspace } from "../workspace.js";

export const QUEUE_FILE = "scripts/skill-extraction-queue.json";

const KEEP_FIELD = z.object({ keep_file: flag });

export async function readQueue({ storage, now }: Workspace): Promise<Extraction[]> {
  return entriesOf(await readText(storage, QUEUE_FILE)).map((entry) => toExtraction(entry, now()));
}

/** `false` when the queue is full. */
export async function enqueue({ storage, settings }: Workspace, extraction: Extraction): Promise<boolean> {
  let accepted = false;
  await updateText(storage, QUEUE_FILE, (text) => {
    const entries = entriesOf(text);
    accepted = entries.length < settings.maxQueueSize;
    // An empty queue on disk is the original tool's, and may be committed, so it must outlast this entry.
    const keep = text !== undefined && (entries.length === 0 || entries.some(keepsFile));
    return accepted ? formatJson([...entries, { ...formatExtraction(extraction), keep_file: keep }]) : text;
  });
  return accepted;
}

export async function dequeue({ storage }: Workspace, done: Extraction): Promise<void> {
  await updateText(storage, QUEUE_FILE, (text) => {
    const entries = entriesOf(text);
    const rest = entries.filter((entry) => !isSameEntry(toExtraction(entry, done.time), done));
    if (rest.length === entries.length) return text;
    return rest.length > 0 || entries.some(keepsFile) ? formatJson(rest) : undefined;
  });
}

export function isSameEntry(a: Extraction, b: Extraction): boolean {
  return a.run === b.run && a.name === b.name;
}

function keepsFile(entry: unknown): boolean {
  return readFields(KEEP_FIELD, entry, inFile(QUEUE_FILE)).keep_file ?? true;
}

function toExtraction(entry: unknown, now: Date): Extraction {
  return readExtraction(entry, inFile(QUEUE_FILE), now);
}

function entriesOf(text: string | undefined): unknown[] {
  const json = text?.trim() ? parseJson(text, QUEUE_FILE) : [];
  if (Array.isArray(json)) return json;
  throw fileError("invalid_field", QUEUE_FILE, "the queue must be a JSON list. Correct or delete the file.");
}
