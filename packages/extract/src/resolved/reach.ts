import { isProseFile, isTestFile } from "./code.js";
import type { CodeChange } from "./code-change.js";
import type { RedFlag } from "./red-flag.js";

/** The part of the project that a red flag is about. */
export interface Reach {
  /** Whether that is only the files that it names. */
  isLocal: boolean;
  /** Changes to the files that it names. */
  named: CodeChange[];
  /** Changes that could be its fix. */
  relevant: CodeChange[];
  /** Changes that could have taken the problem elsewhere. */
  code: CodeChange[];
  includes(path: string): boolean;
}

export function reachOf(flag: RedFlag, changes: readonly CodeChange[]): Reach {
  const named = changes.filter(({ file }) => isNamed(flag, file.path) || isNamed(flag, file.oldPath ?? ""));
  const isLocal = flag.paths.some((path) => !isProseFile(path)) && !flag.isGeneral;
  const isNamedNow = (path: string): boolean => isNamed(flag, path) || named.some(({ file }) => file.path === path);
  // A regression test may quote the bad pattern, or use the remedy, without being either.
  const isCode = (path: string): boolean =>
    !isProseFile(path) && (flag.isAboutTests || isNamedNow(path) || !isTestFile(path));
  const includes = (path: string): boolean => isCode(path) && (!isLocal || isNamedNow(path));
  const code = changes.filter(({ file }) => isCode(file.path));
  return { isLocal, named, code, relevant: code.filter(({ file }) => includes(file.path)), includes };
}

function isNamed({ paths }: RedFlag, path: string): boolean {
  return paths.some((named) => path === named || path.endsWith(`/${named}`));
}
