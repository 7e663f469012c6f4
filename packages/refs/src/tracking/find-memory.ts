import { MemError, type Memory, parseMemory, type Storage } from "@mem/core";
import { fileError, isMemoryPath, MEMORY_TYPES, memoryPath, readText, slugOf } from "@mem/core/internal";
import { memoryNotFound, openMemoryFiles } from "@mem/core/internal/formats";
import type { Settings, Store } from "../options.js";

const USUAL_SLUG = /^[a-z\d][a-z\d-]{0,119}$/;

/** Reads one memory by slug, id or path. It tries the likely places first, so that a large store is seldom listed. */
export function createMemoryFinder(
  storage: Storage,
  settings: Settings,
  store?: Store,
): (target: string | { path: string }) => Promise<Memory> {
  const files = openMemoryFiles(storage, settings);
  const located = new Map<string, string>();

  async function read(path: string): Promise<Memory | undefined> {
    const text = await readText(storage, path);
    if (text === undefined) return undefined;
    const { memory, diagnostics } = parseMemory(text, { path, agentMemoriesDir: settings.storage.agentMemoriesDir });
    const [problem] = diagnostics;
    if (!memory && problem) throw fileError(problem.code, path, problem.message, problem.line);
    return memory;
  }

  async function findFile(target: string | { path: string }): Promise<Memory> {
    const slug = typeof target === "string" ? slugOf(target.replaceAll("\\", "/")) : slugOf(target.path);
    const known = typeof target === "string" ? located.get(slug) : target.path;
    const usual = (USUAL_SLUG.test(slug) ? MEMORY_TYPES.toSorted() : []).map((type) =>
      memoryPath(settings.storage, { scope: "base", type, slug, compressed: false }),
    );
    let memory: Memory | undefined;
    for (const path of known === undefined ? usual : [known, ...usual]) memory ??= await read(path);
    memory ??= await read((await files.locate(slug))[0]);
    if (!memory) throw memoryNotFound(slug, []);
    located.set(slug, memory.path);
    return memory;
  }

  return async (target) => {
    if (typeof target !== "string" && !isMemoryPath(String(target?.path))) {
      const other = (await store?.list())?.memories.find(({ path }) => path === target?.path);
      if (other) return other;
      throw new MemError(
        "invalid_argument",
        "Name the memory by its slug, or give an object with its *.memory.md path.",
      );
    }
    return findFile(target).catch((error) => {
      if (store && typeof target === "string" && MemError.is(error, "memory_not_found")) return store.get(target);
      throw error;
    });
  };
}
