import type { MemorySettings } from "../config/config.js";
import { type Diagnostic, toDiagnostic } from "../diagnostic.js";
import { MemError } from "../errors.js";
import { parseCachedFor } from "../files/parse-cache.js";
import { compareText } from "../storage/paths.js";
import type { Storage, StorageEntry } from "../storage/storage.js";
import { nearestNames } from "../text/similarity.js";
import { isCompressedPath, isMemoryPath, memoryRoots, slugOf } from "./layout.js";
import type { Memory } from "./memory.js";
import { parseMemory } from "./parse-memory.js";

/** Every memory that could be read, and a diagnostic for each problem. */
export interface MemoryListing {
  memories: Memory[];
  diagnostics: Diagnostic[];
}

/** Finds and parses memory files, and parses a file again only when its stamp changes. */
export interface MemoryFiles {
  /** Plain files come first, so that the first file of a slug is the one that counts. */
  entries(): Promise<StorageEntry[]>;
  load(): Promise<MemoryListing>;
  /** The files of a slug or an id, the one that counts first. Throws `memory_not_found`. */
  locate(slugOrId: string): Promise<[string, ...string[]]>;
}

export function openMemoryFiles(storage: Storage, settings: MemorySettings): MemoryFiles {
  const { agentMemoriesDir } = settings.storage;

  async function entries(): Promise<StorageEntry[]> {
    const listings = await Promise.all(
      memoryRoots(settings.storage).map((root) => storage.list(root, { recursive: true })),
    );
    const files = listings.flat().filter(({ path }) => isMemoryPath(path));
    return [
      ...files.filter(({ path }) => !isCompressedPath(path)),
      ...files.filter(({ path }) => isCompressedPath(path)),
    ];
  }

  async function load(): Promise<MemoryListing> {
    const files = await parseCachedFor(storage)({
      kind: `memories ${agentMemoriesDir}`,
      storage,
      entries: await entries(),
      parse: (text, path) => parseMemory(text, { path, agentMemoriesDir }),
    });
    const bySlug = new Map<string, Memory>();
    const diagnostics: Diagnostic[] = [];
    for (const file of files) {
      if ("error" in file) {
        // A lost connection is not a bad file: carrying on would pass off part of the store as the whole.
        if (!MemError.is(file.error) || file.error.file !== file.path) throw file.error;
        diagnostics.push(toDiagnostic(file.path, file.error));
        continue;
      }
      const { memory, diagnostics: problems } = file.value;
      diagnostics.push(...problems);
      const first = memory && bySlug.get(memory.slug);
      if (first) diagnostics.push(shadowed(file.path, first));
      else if (memory) bySlug.set(memory.slug, memory);
    }
    return { memories: [...bySlug.values()].sort((a, b) => compareText(a.path, b.path)), diagnostics };
  }

  async function locate(slugOrId: string): Promise<[string, ...string[]]> {
    const paths = (await entries()).map(({ path }) => path);
    const slugs = paths.map(slugOf);
    const slug =
      slugs.find((known) => known === slugOrId) ??
      slugs.find((known) => known.normalize() === slugOrId.normalize()) ??
      (/^[\da-f]{7,}$/.test(slugOrId) ? (await load()).memories.find(({ id }) => id === slugOrId)?.slug : undefined);
    const [first, ...others] = paths.filter((_, i) => slugs[i] === slug);
    if (first === undefined) throw memoryNotFound(slugOrId, slugs);
    return [first, ...others];
  }

  return { entries, load, locate };
}

export function memoryNotFound(slug: string, known: Iterable<string>): MemError {
  const nearest = nearestNames(slug, known);
  const advice = nearest.length > 0 ? `Did you mean ${nearest.join(", ")}?` : "`mem list` shows the slugs.";
  return new MemError("memory_not_found", `There is no memory "${slug}". ${advice}`);
}

function shadowed(file: string, used: Memory): Diagnostic {
  return {
    file,
    code: "duplicate_slug",
    message: `${used.path} has the same slug and is used instead. Remove or rename one.`,
  };
}
