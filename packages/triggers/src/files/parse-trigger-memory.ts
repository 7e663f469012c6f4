import type { Diagnostic } from "@mem/core";
import { foldKey, toDiagnostic } from "@mem/core/internal";
import type { StoreKind } from "../trigger-memory.js";
import { buildMemory, type ParsedTrigger } from "./build-memory.js";
import { type Entry, readFrontMatter } from "./front-matter.js";
import { readValue } from "./values.js";

/** Reads one file of a trigger store. It never throws: a file that cannot be used gives one diagnostic and no memory. */
export function parseTriggerMemory(
  text: string,
  options: {
    /** Names the file in diagnostics, and the memory if the file does not. */
    path: string;
    store?: StoreKind;
  },
): ParsedTrigger {
  const { path, store } = options;
  try {
    const { entries, strayLines, body } = readFrontMatter(text, path);
    const diagnostics: Diagnostic[] = strayLines.slice(0, 1).map((line) => ({
      file: path,
      line,
      code: "invalid_front_matter",
      message: 'this line is neither "key: value" nor a list item, so it is skipped.',
    }));
    const settings = winningEntries(entries, path, diagnostics).map((entry) => ({
      key: entry.key,
      line: entry.line,
      read: (kind: Parameters<typeof readValue>[1] | undefined) =>
        readValue(entry, kind ?? (entry.form === "items" ? "examples" : "text")),
    }));
    const name = (path.split(/[\\/]/).at(-1) ?? "").replace(/\.md$/i, "");
    const built = buildMemory({ name, path, store, body }, settings);
    return { memory: built.memory, diagnostics: [...diagnostics, ...built.diagnostics] };
  } catch (error) {
    return { diagnostics: [toDiagnostic(path, error)] };
  }
}

/** Nested keys count too, but never over an outer key of the same name. Among equals the last wins. */
export function winningEntries(entries: readonly Entry[], path = "", diagnostics: Diagnostic[] = []): Entry[] {
  const winners = new Map<string, Entry>();
  for (const entry of entries) {
    const earlier = winners.get(foldKey(entry.key));
    if (earlier && earlier.indent < entry.indent) continue;
    if (earlier?.indent === 0) {
      const message = `${entry.key} is also set on line ${earlier.line}, which is ignored. Keep one of the two.`;
      diagnostics.push({ file: path, line: entry.line, code: "duplicate_field", message });
    }
    winners.set(foldKey(entry.key), entry);
  }
  return [...winners.values()];
}
