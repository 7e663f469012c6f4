import type { Git, Storage } from "@mem/core";
import { isInside, readText } from "@mem/core/internal";
import { isProseFile } from "../resolved/code.js";
import type { WorkFile } from "../work-file.js";
import type { Baseline } from "./baseline.js";
import type { FileDiff } from "./file-diff.js";
import { output } from "./read-changes.js";

const LOG = ["log", "--no-merges", "--reverse", "-n200", "--relative", "--name-only", "-z", "--format=%x01%h%x00%B"];
const COMMENT = /^\s*(?:\/\/|\/\*|\*|#|--)/;
const TRAILING_COMMENT = / (?:\/\/|#) .*/;
const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|third_party|dist|build)\/|\.min\.\w+$/;
const MOST_FILES = 200;

interface WorkScope {
  /** The item's folder or files. */
  paths: readonly string[];
  workDirs: readonly string[];
  baseline: Baseline;
  diff: readonly FileDiff[];
  /** So much has changed since the start that only the commits which touch the item are taken for its own. */
  isCrowded: boolean;
}

/** The work's commit messages, and each changed file with only its new comments left on their lines. */
export async function readRemarks(git: Git, storage: Storage | undefined, work: WorkScope): Promise<WorkFile[]> {
  const { paths, workDirs, baseline, diff, isCrowded } = work;
  if (baseline.beforeHistory) return [];
  const filter = isCrowded ? ["--full-diff", "--", ...paths] : ["--"];
  const log = await output(git, [...LOG, `${baseline.revision}..HEAD`, ...filter]);
  const remarks: WorkFile[] = [];
  const owners = new Map<string, boolean>();
  let isOwn = true;
  for (const entry of log.split("\x01").slice(1)) {
    const [hash, message = "", ...names] = entry.split("\0").map((field) => field.trim());
    const touches = (places: readonly string[]): boolean =>
      names.some((name) => places.some((place) => name === place || isInside(place, name)));
    // A commit belongs to the item that was last worked on.
    if (touches(workDirs)) isOwn = touches(paths);
    if (isOwn) remarks.push({ path: `commit ${hash}`, text: message });
    for (const name of names) owners.set(name, isOwn || owners.get(name) === true);
  }
  const commented = diff.filter(
    ({ path, added }) =>
      (owners.get(path) ?? (isOwn && !isCrowded)) &&
      !isProseFile(path) &&
      !NOT_OURS.test(path) &&
      added.some(commentIn),
  );
  for (const { path, added } of commented.slice(0, MOST_FILES)) {
    const lines = ((storage && (await readText(storage, path).catch(() => undefined))) ?? "").split("\n");
    const isNew = new Set(added);
    const comments = lines.map((line) => (isNew.has(line) ? commentIn(line) : ""));
    // With its code left out, a comment that ends a line would run into the one above it.
    const kept = comments.map((comment, at) => (comment === lines[at] || !comments[at - 1] ? comment : ""));
    remarks.push({ path, text: kept.join("\n") });
  }
  return remarks;
}

function commentIn(line: string): string {
  return COMMENT.test(line) ? line : (TRAILING_COMMENT.exec(line)?.[0] ?? "");
}
