import { createConfig, type Diagnostic, loadConfig } from "@mem/core";
import { isCompressedPath, isMemoryPath, memoryRoots, slugOf, toDiagnostic } from "@mem/core/internal";
import { EXPERIENCE_PATH, MEMENTO_FOLDER } from "@mem/core/internal/experience";
import { readMemoryCopies, readNotes } from "./read-learnings.js";
import { readRuns } from "./read-runs.js";
import type { Source, SourceFile } from "./source.js";
import type { ProjectFolder, ProjectSource } from "./sync-options.js";

export interface Listing {
  sources: Source[];
  /** Whether a folder that might hold this source could not be listed, so that its absence means nothing. */
  isUncertain(key: string): boolean;
  diagnostics: Diagnostic[];
}

/** Finds a project's sources by their stamps. Only its config is read. */
export async function listSources({ checkouts = [], autoMemory = [] }: ProjectSource): Promise<Listing> {
  const sources = new Map<string, Source>();
  const diagnostics: Diagnostic[] = [];
  const uncertain: string[] = [];

  function add(key: string, file: SourceFile, table: Source["table"], read: Source["read"]): void {
    const source = sources.get(key) ?? { key, table, files: [], read };
    source.files.push(file);
    sources.set(key, source);
  }

  async function attempt(prefix: string, folder: ProjectFolder, list: () => Promise<void>): Promise<void> {
    try {
      await list();
    } catch (error) {
      uncertain.push(prefix);
      diagnostics.push(toDiagnostic(folder.path, error));
    }
  }

  for (const folder of autoMemory) {
    const prefix = `note:${folder.path}/`;
    await attempt(prefix, folder, async () => {
      for (const entry of await folder.storage.list("", { recursive: true }))
        if (/\.md$/i.test(entry.path)) add(prefix + entry.path, { ...entry, folder }, "learnings", readNotes);
    });
  }
  for (const folder of checkouts) {
    await attempt("memory:", folder, async () => {
      const { flags, cruxMemories } = (await loadConfig(folder.storage)) ?? createConfig();
      const read = readMemoryCopies.bind(undefined, cruxMemories.storage.agentMemoriesDir);
      const roots = flags.enableMemories ? memoryRoots(cruxMemories.storage) : [];
      const listings = await Promise.all(roots.map((root) => folder.storage.list(root, { recursive: true })));
      const entries = listings.flat().filter(({ path }) => isMemoryPath(path));
      // As in the memory store, a plain file counts before a compressed one of the same slug.
      entries.sort((a, b) => Number(isCompressedPath(a.path)) - Number(isCompressedPath(b.path)));
      for (const entry of entries) add(`memory:${slugOf(entry.path)}`, { ...entry, folder }, "learnings", read);
    });
    await attempt("log:", folder, async () => {
      const entry = (await folder.storage.list(MEMENTO_FOLDER)).find(({ path }) => path === EXPERIENCE_PATH);
      if (entry) add("log:experience", { ...entry, folder }, "experience", readRuns);
    });
  }
  const isUncertain = (key: string): boolean => uncertain.some((prefix) => key.startsWith(prefix));
  return { sources: [...sources.values()], isUncertain, diagnostics };
}
