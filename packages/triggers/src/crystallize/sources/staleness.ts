import type { Diagnostic, Storage } from "@mem/core";
import { compareText, joinPath, MemError } from "@mem/core/internal";
import { type AutoMemoryFolder, hashSource } from "@mem/core/internal/auto-memory";
import { type ManifestMemory, sourcesOf } from "../manifest/manifest.js";
import { AUTO_MEMORY_SOURCE, parseNoteSource } from "./machine.js";

/** One source, and the memories that were made from it. */
export interface SourceStatus {
  source: string;
  /** `orphan`: the source is gone. `unverifiable`: it is outside the repository, or its folder is not on this machine. */
  status: "fresh" | "drifted" | "orphan" | "unverifiable";
  storedHash: string;
  currentHash: string | null;
  memories: string[];
}

/** How far a store's memories still agree with their sources. */
export interface Staleness {
  store: string;
  results: SourceStatus[];
  /** The first four count sources, the last two memories. */
  summary: Record<SourceStatus["status"] | "memoriesAffected" | "freshMemories", number>;
  /** Files of the store that could not be read, and so were not checked. */
  diagnostics: Diagnostic[];
}

interface NoteSources {
  project: Storage;
  folderOf(project: string): AutoMemoryFolder;
}

export async function checkStaleness(
  store: string,
  memories: readonly ManifestMemory[],
  places: NoteSources,
): Promise<Omit<Staleness, "diagnostics">> {
  const groups = new Map<string, { name: string; hash: string }[]>();
  for (const memory of memories) {
    for (const { source, hash } of sourcesOf(memory)) {
      groups.set(source, [...(groups.get(source) ?? []), { name: memory.name, hash: hash.toLowerCase() }]);
    }
  }
  const results: SourceStatus[] = [];
  for (const [source, made] of [...groups].sort(([a], [b]) => compareText(a, b))) {
    const current = await currentHash(source, places);
    const missing = current === "orphan" || current === "unverifiable" ? current : undefined;
    const outdated = made.find(({ hash }) => hash !== current);
    results.push({
      source,
      status: missing ?? (outdated ? "drifted" : "fresh"),
      storedHash: outdated?.hash ?? current,
      currentHash: missing ? null : current,
      memories: made.map(({ name }) => name),
    });
  }
  const having = (status: SourceStatus["status"]): SourceStatus[] => results.filter((r) => r.status === status);
  const affected = new Set(results.filter(isStale).flatMap((result) => result.memories));
  const fresh = new Set(having("fresh").flatMap((result) => result.memories.filter((name) => !affected.has(name))));
  const summary = {
    drifted: having("drifted").length,
    orphan: having("orphan").length,
    fresh: having("fresh").length,
    unverifiable: having("unverifiable").length,
    memoriesAffected: affected.size,
    freshMemories: fresh.size,
  };
  return { store, results, summary };
}

export function isStale({ status }: SourceStatus): boolean {
  return status === "drifted" || status === "orphan";
}

async function currentHash(source: string, { project, folderOf }: NoteSources): Promise<string> {
  const note = parseNoteSource(source);
  if (source === "") return "orphan";
  if (!note && (source.startsWith(AUTO_MEMORY_SOURCE) || /^~|^[a-z]+:\/\//i.test(source))) return "unverifiable";
  try {
    const folder = note && folderOf(note.project);
    if (folder && (await folder.storage.list(folder.path, { recursive: true })).length === 0) return "unverifiable";
    // A source comes from the repository, so it may not climb out of the folder that it names.
    const bytes = await (folder
      ? folder.storage.read(joinPath(folder.path, note.file))
      : project.read(source.replaceAll("\\", "/")));
    return bytes ? await hashSource(bytes) : "orphan";
  } catch (error) {
    if (MemError.is(error, "invalid_path")) return "unverifiable";
    throw error;
  }
}
