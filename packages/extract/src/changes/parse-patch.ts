import { parsePatch, type StructuredPatch } from "diff";
import type { FileDiff } from "./file-diff.js";

const MOST_LINES = 20_000;

/** Reads the output of `git diff`, made with the prefixes `a/` and `b/`. */
export function parseGitDiff(patch: string): FileDiff[] {
  return patch.split(/(?<=\n)(?=diff --git )/).flatMap((section) => {
    try {
      return parsePatch(section).map(toFileDiff);
    } catch {
      // The output of git is cut off at a limit, in the middle of some file.
      return [];
    }
  });
}

function toFileDiff({ oldFileName = "", newFileName = "", hunks, ...file }: StructuredPatch): FileDiff {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const marked = (sign: string): string[] =>
    (lines.length > MOST_LINES ? [] : lines)
      .filter((line) => line.startsWith(sign))
      .map((line) => line.slice(1).replace(/\r$/, ""));
  const content = { added: marked("+"), removed: marked("-") };
  const [oldPath, path] = [oldFileName.slice("a/".length), newFileName.slice("b/".length)];
  if (file.isRename) return { path, oldPath, status: "renamed", ...content };
  if (file.isDelete) return { path: oldPath, status: "deleted", ...content };
  return { path, status: file.isCreate ? "added" : "modified", ...content };
}
