import { mkdirSync, readdirSync, renameSync, statSync, unlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Script } from "node:vm";

/** A file of dist/ that bin/mem-hook.cjs has run. */
export interface Bundle<Exports = unknown> {
  exports: Exports;
  /** Identifies this build of it. */
  revision: string;
  script: Script;
  /** Where its compiled code is kept, the paths through the program that this covers, and the time that seals it. */
  cache: { file: string; paths: string[]; sealMs: number } | undefined;
}

const MOST_FILES = 64;
/** A path's first run builds caches, and only the later ones run the code that reads and updates them. */
const SAVES_PER_PATH = 3;

/** V8 saves only the functions that have run, so each new path through the program adds to the cache. */
export function saveCode({ script, cache }: Bundle, path: string): void {
  if (!cache || cache.paths.filter((saved) => saved === path).length >= SAVES_PER_PATH) return;
  const folder = dirname(cache.file);
  const staged = `${cache.file}.${process.pid}`;
  try {
    mkdirSync(folder, { recursive: true });
    const paths = Buffer.from(`\n${JSON.stringify([...cache.paths, path])}`);
    writeFileSync(staged, Buffer.concat([script.createCachedData(), paths]));
    utimesSync(staged, cache.sealMs / 1000, cache.sealMs / 1000);
    renameSync(staged, cache.file);
    const files = readdirSync(folder).map((name) => join(folder, name));
    files.sort((a, b) => statSync(b).ctimeMs - statSync(a).ctimeMs);
    for (const old of files.slice(MOST_FILES)) unlinkSync(old);
  } catch {
    // Without the code cache, the next event is only slower.
  }
}
