import type { FileChange } from "@mem/core";
import { baseName, MemError, readText } from "@mem/core/internal";
import { setField } from "../files/edit-trigger-file.js";
import { parseTriggerMemory } from "../files/parse-trigger-memory.js";
import type { TriggerStore } from "../stores/load-triggers.js";
import { isTriggerFile } from "../stores/locations.js";
import { migrationsOf } from "./migrations.js";

/** The edits that mend a store's `fixable` findings. Only the lines of the faulty fields change, and comments stay. */
export async function planTriggerFixes({
  storage,
  folder,
}: Pick<TriggerStore, "storage" | "folder">): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const { path } of await storage.list(folder)) {
    if (!isTriggerFile(baseName(path))) continue;
    try {
      const before = await readText(storage, path);
      const memory = before === undefined ? undefined : parseTriggerMemory(before, { path }).memory;
      if (before === undefined || !memory) continue;
      const safe = migrationsOf(memory).filter((migration) => migration.safe);
      const after = safe.reduce((text, { field, value }) => setField(text, path, field.key, value), before);
      if (after !== before) changes.push({ action: "write", path, before, after });
    } catch (error) {
      // Loading reports a bad file, and a bad file is never rewritten.
      if (!MemError.is(error)) throw error;
    }
  }
  return changes;
}
