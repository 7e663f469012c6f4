import type { MemorySettings } from "../config/config.js";
import { type Diagnostic, fileError, toDiagnostic } from "../diagnostic.js";
import { MemError } from "../errors.js";
import { checkSize } from "../files/encoding.js";
import { readText } from "../files/text-files.js";
import { baseName } from "../storage/paths.js";
import type { Storage } from "../storage/storage.js";
import { readFields } from "../yaml/fields.js";
import { parseYamlMap } from "../yaml/parse.js";
import { TRACKER_SUFFIX } from "./layout.js";

/** A `{slug}.refs.yml` file. */
export interface Tracker {
  slug: string;
  path: string;
  references: number;
}

/** Throws for a damaged tracker, which must be reported and never reset. */
export function parseTracker(text: string, path: string): Tracker {
  const fields = readFields(parseYamlMap(text, { file: path }), { file: path });
  const references = fields.count("references");
  if (references === undefined)
    throw fileError("invalid_field", path, 'there is no "references" count. Restore it from git.');
  return { slug: baseName(path).slice(0, -TRACKER_SUFFIX.length), path, references };
}

export async function loadTrackers(
  storage: Storage,
  settings: MemorySettings,
): Promise<{ trackers: Tracker[]; diagnostics: Diagnostic[] }> {
  const trackers: Tracker[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const { path, size } of await storage.list(settings.referenceTracking.trackingDir)) {
    if (!path.endsWith(TRACKER_SUFFIX)) continue;
    try {
      checkSize(size, path);
      const text = await readText(storage, path);
      if (text !== undefined) trackers.push(parseTracker(text, path));
    } catch (error) {
      if (!MemError.is(error) || error.file !== path) throw error;
      diagnostics.push(toDiagnostic(path, error));
    }
  }
  return { trackers, diagnostics };
}
