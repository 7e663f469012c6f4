import { createHash } from "node:crypto";
import { basename, dirname, join } from "node:path";
import { REPOSITORY, type Scratch, writeFiles } from "../../../../../scripts/test-support/scratch.js";
import { readTree } from "../crashes/trees.js";

export const FIXTURES = join(REPOSITORY, "packages/cli/test/fixtures/stored-data");

/** A copy of the hooks' hash. A release that changed it would lose every user's state, and must fail here. */
function hooksKey(text: string): string {
  let [low, high] = [0x811c9dc5, 0x2545f491];
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ low, 0x9e3779b1) ^ (high >>> 15);
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/** Whatever depends on where the project is, and the mark that stands for it in a fixture. */
function marks({ root, home }: Scratch): [real: string, mark: string][] {
  return [
    [root, "@ROOT@"],
    [home, "@HOME@"],
    [process.execPath, "@NODE@"],
    [join(REPOSITORY, "packages"), "@PACKAGES@"],
    [root.replace(/[^a-zA-Z0-9]/g, "-"), "@NOTES_KEY@"],
    [hooksKey(root), "@HOOKS_KEY@"],
    [createHash("sha256").update(root).digest("hex").slice(0, 16), "@SKILLS_KEY@"],
  ];
}

/** Dot files are renamed, so that neither git nor a coding agent acts on the fixture's settings. */
export function saveFixture(project: Scratch, name: string): void {
  const marked = (text: string) => marks(project).reduce((all, [real, mark]) => all.replaceAll(real, mark), text);
  for (const [path, bytes] of Object.entries(readTree(dirname(project.root)))) {
    // Caches and the DuckDB file are made again from the rest.
    if (/^home\/\.(?:cache\/|gitconfig)|\.duckdb/.test(path)) continue;
    writeFiles(join(FIXTURES, name), { [marked(path).replaceAll("/.", "/dot-")]: marked(String(bytes)) });
  }
}

export function openFixture(project: Scratch, name: string): Scratch {
  const local = (text: string) => marks(project).reduce((all, [real, mark]) => all.replaceAll(mark, real), text);
  for (const [path, bytes] of Object.entries(readTree(join(FIXTURES, name)))) {
    const place = local(path.replaceAll("/dot-", "/.")).replace(/^shop/, basename(project.root));
    writeFiles(dirname(project.root), { [place]: local(String(bytes)) });
  }
  return project;
}
