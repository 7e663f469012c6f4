import type { FileDiff } from "../../changes/file-diff.js";
import type { WorkFile } from "../../work-file.js";
import { codeSpans } from "../english/mask.js";

// Plain words would match any diff; names with an inner capital, dot, hyphen or underscore do not.
const NAME = /[\w$]+(?:[.-][\w$]+)*/g;
const DISTINCTIVE = /[a-z][A-Z]|[a-zA-Z][._-][a-zA-Z]/;

/** Returns a function that finds a changed file whose name or changed lines hold code that a text mentions. */
export function createCorroborator(
  diff: readonly FileDiff[],
  item: readonly WorkFile[],
): (text: string) => string | undefined {
  const own = new Set(item.map(({ path }) => baseName(path)));
  const files = new Map<string, string>();
  for (const { path, added, removed } of diff) {
    // The item's own files are in the diff too, and would confirm everything.
    if (own.has(baseName(path))) continue;
    for (const line of [baseName(path), ...added, ...removed])
      for (const name of namesIn(line)) if (!files.has(name)) files.set(name, path);
  }
  return (text) =>
    codeSpans(text)
      .flatMap(namesIn)
      .map((name) => files.get(name))
      .find(Boolean);
}

function namesIn(text: string): string[] {
  const names = text.slice(0, 500).match(NAME) ?? [];
  return names.flatMap((name) => [name, ...name.split(".")]).filter((name) => DISTINCTIVE.test(name));
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
