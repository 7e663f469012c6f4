import { type Git, MemError, type Storage } from "@mem/core";
import { readText } from "@mem/core/internal";
import type { Baseline } from "./baseline.js";
import type { FileDiff } from "./file-diff.js";
import { parseGitDiff } from "./parse-patch.js";

const DIFF = ["diff", "--relative", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-color"];
const MOST_UNTRACKED_READ = 500;
const LARGEST_TEXT = 512 * 1024;

/** The files that differ from the baseline, committed or not. */
export interface ChangedFiles {
  tracked: string[];
  untracked: string[];
}

export async function listChangedFiles(
  git: Git,
  { revision }: Baseline,
  counts: (path: string) => boolean,
): Promise<ChangedFiles> {
  // Unlike --name-only, --numstat compares content, so a file that was only touched is not listed.
  const fields = (await output(git, [...DIFF, "--numstat", "-z", revision, "--"])).split("\0");
  const tracked: string[] = [];
  for (let i = 0; i < fields.length - 1; i++) {
    const path = fields[i]?.split("\t").slice(2).join("\t");
    // A rename leaves the path empty, and its old and new names follow.
    if (!path) i += 2;
    tracked.push(path || (fields[i] ?? ""));
  }
  const untracked = (await output(git, ["ls-files", "--others", "--exclude-standard", "-z"])).split("\0").slice(0, -1);
  return { tracked: tracked.filter(counts), untracked: untracked.filter(counts) };
}

export async function readDiff(
  git: Git,
  storage: Storage | undefined,
  baseline: Baseline,
  changed: ChangedFiles,
): Promise<FileDiff[]> {
  // Compared with an empty tree, all code looks new, so the diff is no evidence of a fix.
  if (baseline.beforeHistory) return [];
  const patch = await output(git, [
    ...DIFF,
    "--unified=0",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    baseline.revision,
    "--",
  ]);
  const wanted = new Set(changed.tracked);
  const diff = parseGitDiff(patch).filter(({ path }) => wanted.has(path));
  for (const [i, path] of changed.untracked.entries()) {
    const text = storage && i < MOST_UNTRACKED_READ ? await readText(storage, path).catch(() => undefined) : undefined;
    const added = text && text.length <= LARGEST_TEXT ? text.replace(/\n$/, "").split("\n") : [];
    diff.push({ path, status: "added", added, removed: [] });
  }
  return diff;
}

export async function output(git: Git, args: string[]): Promise<string> {
  const { exitCode, stdout, stderr, timedOut } = await git(args);
  if (exitCode === 0) return stdout;
  const cause = timedOut ? "it ran out of time" : stderr.trim();
  throw new MemError("git_failed", `git ${args[0]} failed: ${cause}. Check the repository with \`git status\`.`);
}
