import type { MemoryListing, Storage } from "@mem/core";
import { slugOf } from "@mem/core/internal";
import { openMemoryFiles, type Tracker } from "@mem/core/internal/formats";
import type { Settings } from "../options.js";

/** Some file systems change a name's Unicode form, and some ignore its case. */
export function foldSlug(slug: string): string {
  return slug.normalize().toLowerCase();
}

/** Goes by file names, so a memory that cannot be parsed just now still owns its tracker. */
export async function orphansAmong(
  trackers: Tracker[],
  storage: Storage,
  settings: Settings,
  listing?: MemoryListing,
): Promise<Tracker[]> {
  const entries = await openMemoryFiles(storage, settings).entries();
  const unreadable = (listing?.diagnostics ?? []).map(({ file }) => slugOf(file).replace(/\.md$/i, ""));
  const listed = (listing?.memories ?? []).map(({ slug }) => slug);
  const slugs = new Set([...entries.map(({ path }) => slugOf(path)), ...listed, ...unreadable].map(foldSlug));
  return trackers.filter(({ slug }) => !slugs.has(foldSlug(slug)));
}
