import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse as parseYaml } from "yaml";
import { writeFiles } from "../../../../../scripts/test-support/scratch.js";

/** The files below a folder, by their relative paths, without git's own. */
export type Tree = Record<string, Buffer>;

/** Locks, caches and copies in progress, which hold nothing that was acknowledged. */
const DISPOSABLE = /(?:^|\/)(?:\.mem-lock|\.cache|\.staging)\/|\/sessions\/\w+\.json\.lock$/;
const VARYING: [RegExp, string][] = [
  [/<time .*?<\/time>/g, "<time>"],
  [/exp_\d+_\d+/g, "<id>"],
  [/20\d\d-\d\d-\d\d(?:[T ][\d:.]+(?:Z|\+00:00)?)?|(?<=rem-|\/|dream-.*-)20\d{6}\b/g, "<time>"],
  [/\b1\d{12}\b/g, "<time>"],
];

export function readTree(folder: string, below = ""): Tree {
  const tree: Tree = {};
  for (const entry of readdirSync(join(folder, below), { withFileTypes: true })) {
    const path = below + entry.name;
    if (entry.isFile()) tree[path] = readFileSync(join(folder, path));
    else if (entry.name !== ".git") Object.assign(tree, readTree(folder, `${path}/`));
  }
  return tree;
}

export function restoreTree(folder: string, tree: Tree): void {
  for (const top of readdirSync(folder)) {
    for (const name of readdirSync(join(folder, top))) {
      if (name !== ".git") rmSync(join(folder, top, name), { recursive: true });
    }
  }
  writeFiles(folder, tree);
}

export function withoutTimes(text: string): string {
  return VARYING.reduce((steady, [pattern, mark]) => steady.replace(pattern, mark), text);
}

/** The texts that two runs of one command must agree on. */
export function lastingTexts(tree: Tree, ignored?: RegExp): Record<string, string> {
  const lasting = Object.entries(tree).filter(([path]) => !DISPOSABLE.test(path) && !ignored?.test(path));
  return Object.fromEntries(
    lasting.map(([path, bytes]) => [withoutTimes(path), withoutTimes(steadyText(path, String(bytes)))]),
  );
}

function steadyText(path: string, text: string): string {
  if (path.endsWith(".jsonl")) return wholeLines(text).join("\n");
  // A session's fields are written by separate steps, in whichever order those got to finish.
  return /\/sessions\/\w+\.json$/.test(path) ? JSON.stringify(Object.entries(JSON.parse(text)).sort()) : text;
}

/** Parsed without the product's own lenient readers. A log may hold a torn line, which its readers pass over. */
export function unparsableFiles(tree: Tree): string[] {
  return Object.keys(tree).filter((path) => {
    const text = String(tree[path]);
    if (DISPOSABLE.test(path)) return false;
    if (path.endsWith(".json")) return !succeeds(() => JSON.parse(text));
    if (path.endsWith(".jsonl")) return text.split("\n").filter(Boolean).length > wholeLines(text).length + 1;
    if (path.endsWith(".yml")) return !text.endsWith("\n") || !succeeds(() => parseYaml(text));
    if (!text.startsWith("---\n")) return text === "";
    return !text.includes("\n---\n") || !succeeds(() => parseYaml(text.slice(4, text.indexOf("\n---\n"))));
  });
}

function wholeLines(text: string): string[] {
  return text.split("\n").filter((line) => succeeds(() => JSON.parse(line)));
}

function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
