import type { MemorySettings } from "../config/config.js";
import { baseName, isInside, joinPath } from "../storage/paths.js";
import type { Memory, MemoryScope } from "./memory.js";

type Folders = MemorySettings["storage"];

const MEMORY_SUFFIX = /\.memory(\.crux)?\.md$/i;
const LONGEST_SLUG = 80;

/** What a slug or an agent's id may be, since it becomes part of a path. */
export const SAFE_NAME = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}._-]{0,119}$/u;

export function isMemoryPath(path: string): boolean {
  return MEMORY_SUFFIX.test(path);
}

export function isCompressedPath(path: string): boolean {
  return MEMORY_SUFFIX.exec(path)?.[1] !== undefined;
}

export function slugOf(path: string): string {
  return baseName(path).replace(MEMORY_SUFFIX, "");
}

export function scopeOf(path: string, agentMemoriesDir: string): MemoryScope {
  const [agent, ...below] = isInside(agentMemoriesDir, path) ? path.slice(agentMemoriesDir.length + 1).split("/") : [];
  return below.length > 0 ? `agents/${agent}` : "base";
}

export function memoryPath(folders: Folders, memory: Pick<Memory, "scope" | "type" | "slug" | "compressed">): string {
  const { scope, type, slug, compressed } = memory;
  const root =
    scope === "base" ? folders.memoriesDir : joinPath(folders.agentMemoriesDir, scope.slice("agents/".length));
  return joinPath(root, type, `${slug}.memory${compressed ? ".crux" : ""}.md`);
}

/** The folders to scan. One usually lies inside the other, and scanning both would count its files twice. */
export function memoryRoots({ memoriesDir, agentMemoriesDir }: Folders): string[] {
  const roots = [...new Set([memoriesDir, agentMemoriesDir])];
  return roots.filter((root) => !roots.some((other) => isInside(other, root)));
}

export const TRACKER_SUFFIX = ".refs.yml";

export function trackerPath(settings: MemorySettings, slug: string): string {
  return joinPath(settings.referenceTracking.trackingDir, slug + TRACKER_SUFFIX);
}

/** Lower-case words joined by hyphens, cut at a word. Letters of any script are kept; it is empty if there are none. */
export function slugify(text: string, maxBytes = LONGEST_SLUG): string {
  const plain = text
    .normalize("NFKD")
    .replace(/(?<=[A-Za-z])[\u0300-\u036f]+|['’]/g, "")
    .normalize("NFC");
  const words = plain.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const joined = words.join("-");
  // File systems limit a name by bytes, not characters.
  const { read } = new TextEncoder().encodeInto(joined, new Uint8Array(maxBytes));
  if (read === joined.length) return joined;
  const wordEnd = joined.lastIndexOf("-", read);
  return joined.slice(0, wordEnd > 0 ? wordEnd : read);
}
