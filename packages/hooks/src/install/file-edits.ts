import type { FileChange, Storage } from "@mem/core";
import { readText } from "@mem/core/internal";

/** Collects edits, of which several may touch one file, into a plan's steps. */
export interface FileEdits {
  /** A missing or blank file reads as "". */
  read(path: string): Promise<string>;
  /** A file that an edit turns into "" is deleted. */
  edit(path: string, change: (text: string) => string): Promise<void>;
  changes(): FileChange[];
}

export function createFileEdits(storage: Storage): FileEdits {
  const files = new Map<string, { before: string | null; start: string; text: string }>();

  async function open(path: string): Promise<{ text: string }> {
    const known = files.get(path);
    if (known) return known;
    const before = (await readText(storage, path)) ?? null;
    const start = before?.trim() ? before : "";
    const file = { before, start, text: start };
    files.set(path, file);
    return file;
  }

  return {
    read: async (path) => (await open(path)).text,
    async edit(path, change) {
      const file = await open(path);
      file.text = change(file.text);
    },
    changes: () =>
      [...files]
        .filter(([, { start, text }]) => text !== start)
        .map(([path, { before, text }]) =>
          before !== null && text === ""
            ? { action: "delete", path, before }
            : { action: "write", path, before, after: text },
        ),
  };
}
