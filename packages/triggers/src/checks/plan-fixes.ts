import type { FileChange } from "@mem/core";
import { baseName, MemError, readText } from "@mem/core/internal";
import { fieldOf } from "../files/field-table.js";
import { formatField } from "../files/format-trigger-memory.js";
import { readFrontMatter } from "../files/front-matter.js";
import { parseTriggerMemory, winningEntries } from "../files/parse-trigger-memory.js";
import { withoutComment } from "../files/values.js";
import type { TriggerStore } from "../stores/load-triggers.js";
import { isTriggerFile } from "../stores/locations.js";
import { type Migration, migrationsOf } from "./migrations.js";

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
      const after = safe.reduce((text, migration) => migrate(text, path, migration), before);
      if (after !== before) changes.push({ action: "write", path, before, after });
    } catch (error) {
      // Loading reports a bad file, and a bad file is never rewritten.
      if (!MemError.is(error)) throw error;
    }
  }
  return changes;
}

function migrate(text: string, path: string, { field, value }: Migration): string {
  const lines = text.split("\n");
  const { entries } = readFrontMatter(text, path);
  const entry = winningEntries(entries).find(({ key }) => fieldOf(key) === field);
  const written = formatField(field.key, value, field.kind);
  if (!entry) return lines.toSpliced(entries.at(-1)?.lastLine ?? 1, 0, ...written).join("\n");
  const old = lines.slice(entry.line - 1, entry.lastLine);
  const comments = old.flatMap((line, i) => {
    const typed = (i === 0 ? line.slice(line.indexOf(":") + 1) : line.replace(/^\s*-\s/, "")).trim();
    const comment = typed.startsWith("#") ? typed : typed.slice(withoutComment(typed, field.kind).length).trim();
    return comment === "" ? [] : [comment];
  });
  const indent = old[0]?.slice(0, entry.indent) ?? "";
  const replacement = [...comments, ...written].map((line) => indent + line);
  return lines.toSpliced(entry.line - 1, old.length, ...replacement).join("\n");
}
