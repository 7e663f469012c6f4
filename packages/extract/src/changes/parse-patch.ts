import type { FileDiff } from "./file-diff.js";

const MOST_LINES = 20_000;

/** Reads the output of `git diff`, made with the prefixes `a/` and `b/`. */
export function parsePatch(patch: string): FileDiff[] {
  return patch
    .split(/(?:^|\n)diff --git /)
    .slice(1)
    .map(parseFile);
}

function parseFile(section: string): FileDiff {
  const lines = section.split("\n");
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  const header = firstHunk < 0 ? lines : lines.slice(0, firstHunk);
  const body = firstHunk < 0 || lines.length > MOST_LINES ? [] : lines.slice(firstHunk);
  const after = (prefix: string): string | undefined =>
    header.find((line) => line.startsWith(prefix))?.slice(prefix.length);
  const marked = (sign: string): string[] =>
    body.filter((line) => line.startsWith(sign)).map((line) => line.slice(1).replace(/\r$/, ""));
  const content = { added: marked("+"), removed: marked("-") };

  const [from, to] = [after("rename from "), after("rename to ")];
  if (from && to) return { path: unquote(to), oldPath: unquote(from), status: "renamed", ...content };
  // The first line names the file twice, so its second half is the name even when that holds spaces.
  const names = header[0] ?? "";
  const path = unquote(names.slice((names.length + 1) / 2)).slice("b/".length);
  return { path, status: after("new file") ? "added" : after("deleted file") ? "deleted" : "modified", ...content };
}

function unquote(name: string): string {
  try {
    return name.startsWith('"') ? JSON.parse(name) : name;
  } catch {
    return name;
  }
}
