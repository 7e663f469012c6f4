import type { Git } from "@mem/core";
import { withoutComments } from "./code.js";

/** A file as it stands now, without comments. */
export interface SourceFile {
  path: string;
  lines: string[];
}

/** A word in more files than this is too common to have been dealt with. */
const MAX_FILES = 200;
/** mem's own files, which quote red flags and so must not count as code. */
const OUR_FILES = /(?:^|\/)(?:\.crux\/|\.ai-ignored\/|memory-index\.ya?ml$)/;
const GREP = ["--literal-pathspecs", "grep", "--untracked", "--no-color", "--no-full-name", "-I", "-z", "-F"];

/** The source files that hold a word, or `undefined` when that cannot be established. */
export async function filesWithWord(
  git: Git,
  word: string,
  isWanted: (path: string) => boolean,
): Promise<SourceFile[] | undefined> {
  const listing = await git([...GREP, "-l", "-e", word]);
  if (listing.exitCode === 1) return [];
  if (listing.exitCode !== 0) return undefined;
  const paths = listing.stdout.split("\0").filter((path) => path !== "" && !OUR_FILES.test(path) && isWanted(path));
  if (paths.length === 0) return [];
  if (paths.length > MAX_FILES) return undefined;

  const contents = await git([...GREP, "--no-line-number", "--no-column", "-e", "", "--", ...paths]);
  if (contents.exitCode !== 0) return undefined;
  const files = new Map(paths.map((path): [string, string[]] => [path, []]));
  for (const row of contents.stdout.split("\n")) {
    const end = row.indexOf("\0");
    files.get(row.slice(0, end))?.push(row.slice(end + 1));
  }
  return [...files].map(([path, lines]) => ({ path, lines: withoutComments(lines) }));
}
