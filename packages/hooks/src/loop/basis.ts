import type { Storage } from "@mem/core";
import { decodeLeniently, decodeText, joinPath, shortHash } from "@mem/core/internal";
import { type Dependencies, openHome } from "./event-context.js";
import type { Basis, Passage } from "./stored-rule.js";

const HASH_DIGITS = 12;
const LARGEST_HASHED = 1 << 20;

const wordsByLine = new WeakMap<readonly string[], string[]>();

/** Rewrapping, indenting or renumbering a rule does not change this. It ends in the length, by which the rule is found again. */
export function hashLines(lines: readonly string[]): string {
  return hashWords(lines.map(wordsOf).join(""));
}

/** The lines that a passage is on now, nearest to where it was. */
export function findPassage(
  lines: readonly string[],
  { from, hash }: Passage,
): Pick<Passage, "from" | "to"> | undefined {
  const words = wordsByLine.get(lines) ?? lines.map(wordsOf);
  wordsByLine.set(lines, words);
  const wanted = Number.parseInt(hash.slice(HASH_DIGITS), 16);
  let best: Pick<Passage, "from" | "to"> | undefined;
  for (let start = 0, end = 0, length = 0; start < words.length; length -= words[start++]?.length ?? 0) {
    while (length < wanted && end < words.length) length += words[end++]?.length ?? 0;
    const isNearer = !best || Math.abs(start + 1 - from) < Math.abs(best.from - from);
    if (length === wanted && words[start] && isNearer && hashWords(words.slice(start, end).join("")) === hash)
      best = { from: start + 1, to: end };
  }
  return best;
}

function wordsOf(line: string): string {
  return line.replace(/^\s*(?:[-*+]|\d+[.)])\s|\s+/g, "");
}

function hashWords(words: string): string {
  return shortHash(words).slice(0, HASH_DIGITS) + words.length.toString(16);
}

/** Line ends differ between checkouts, so white space does not count. */
export function hashFile(bytes: Uint8Array): string {
  return bytes.length > LARGEST_HASHED ? "" : shortHash(decodeLeniently(bytes).replace(/\s+/g, ""));
}

/** Says what has changed or gone since a memory was saved. What cannot be read is taken to be as it was. */
export async function describeOutdated(
  deps: Dependencies,
  { passage, note, files = {} }: Basis,
): Promise<string | undefined> {
  const checks = [
    passage && checkPassage(deps, passage),
    note && checkNote(deps, note),
    ...Object.entries(files).map(([path, hash]) => checkFile(deps.storage, path, hash)),
  ];
  const changes = (await Promise.all(checks.map((check) => check?.catch(() => undefined)))).filter(Boolean);
  return changes.length > 0 ? `This may be out of date: ${changes.join("; ")}.` : undefined;
}

async function checkPassage(deps: Dependencies, passage: Passage): Promise<string | undefined> {
  const { file } = passage;
  const storage = file.startsWith("~/") ? openHome(deps) : deps.storage;
  if (!storage) return undefined;
  const { root, mainRoot } = deps.project;
  // A file that git ignores is only in the checkout where it was written.
  const inMain = (): Promise<Uint8Array | undefined> | undefined =>
    root === mainRoot ? undefined : deps.open?.({ root: mainRoot }).read(file);
  const bytes = (await storage.read(file.replace(/^~\//, ""))) ?? (await inMain());
  if (!bytes) return `its source ${file} is gone`;
  const isThere = findPassage(decodeText(bytes, file).text.split("\n"), passage) !== undefined;
  return isThere ? undefined : `the rule has changed in ${file}, or is gone from it`;
}

async function checkNote(
  deps: Dependencies,
  { source, hash }: NonNullable<Basis["note"]>,
): Promise<string | undefined> {
  const [, project, name = source] = /^auto-memory:([\w-]+)\/(.+)$/.exec(source) ?? [];
  const folder = project ? `.claude/projects/${project}/memory` : "";
  const storage = project ? openHome(deps) : deps.storage;
  const bytes = await storage?.read(joinPath(folder, name));
  // A teammate's notes are not on this machine.
  if (!bytes) return storage && (await storage.list(folder)).length > 0 ? `its source ${name} is gone` : undefined;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes.slice()));
  const now = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hash.toLowerCase() === `sha256:${now}` ? undefined : `its source ${name} has changed`;
}

async function checkFile(storage: Storage, path: string, hash: string): Promise<string | undefined> {
  const bytes = await storage.read(path);
  if (!bytes) return `${path} is gone`;
  return hash === "" || hashFile(bytes) === hash ? undefined : `${path} has changed`;
}
