import { posix } from "node:path";
import { type Diagnostic, MemError } from "@mem/core";
import { folderOf, readText, toDiagnostic } from "@mem/core/internal";
import type { Dependencies } from "@mem/hooks/internal";
import { folderRuledBy } from "./find-rule-files.js";
import { referencesOf, scopeOf } from "./rule-file-syntax.js";

export interface RuleFile {
  path: string;
  lines: string[];
  /** Globs from the project's root. Empty where the rules hold everywhere. */
  scope: string[];
  /** No host reads it, so only its name or another such file brought it in. */
  named: boolean;
}

export interface RuleFiles {
  files: RuleFile[];
  /** Their copies must stay as they are: a file that cannot be read has not lost its rules. */
  unreadable: string[];
  passedOver: string[];
  diagnostics: Diagnostic[];
}

const DEEPEST_IMPORT = 5;
const MOST_FILES = 500;
const LONGEST_FILE = 500_000;

/** Reads rule files and what they import, each once. A path that `isForOthers` is left to another reading. */
export async function readRuleFiles(
  { storage, home, open }: Dependencies,
  roots: readonly string[],
  isForOthers: (path: string) => boolean = () => false,
): Promise<RuleFiles> {
  const result: RuleFiles = { files: [], unreadable: [], passedOver: [], diagnostics: [] };
  const seen = new Set<string>();
  const inheritors = new Map<string, RuleFile>();
  const contents = new Set<string>();
  const placeOf = (path: string) => (path.startsWith("~/") && home && open ? open({ root: home }) : storage);

  async function read(path: string): Promise<string | undefined> {
    const text = await readText(placeOf(path), path.replace(/^~\//, ""));
    if (text !== undefined && text.length > LONGEST_FILE)
      throw new MemError("file_too_large", `A rule file holds at most ${LONGEST_FILE} characters. Split it.`);
    if (/^<{7} /m.test(text ?? "") && /^>{7} /m.test(text ?? ""))
      throw new MemError("invalid_input", "It has the markers of a merge conflict. Settle that, then import again.");
    return text;
  }

  /** Whether there is such a file. */
  async function visit(path: string, importer: RuleFile | undefined, depth: number): Promise<boolean> {
    const known = inheritors.get(path);
    if (known && importer) {
      const isEverywhere = known.scope.length === 0 || importer.scope.length === 0;
      known.scope = isEverywhere ? [] : [...new Set([...known.scope, ...importer.scope])];
    }
    if (seen.has(path)) return true;
    let text: string | undefined;
    try {
      text = await read(path);
    } catch (error) {
      seen.add(path);
      result.unreadable.push(path);
      result.diagnostics.push(toDiagnostic(path, error));
      return true;
    }
    if (text === undefined) return false;
    if (isForOthers(path)) return result.passedOver.push(path) > 0;
    if (seen.add(path).size > MOST_FILES)
      throw new MemError("invalid_input", `There are over ${MOST_FILES} rule files. Name those to import.`);

    const folder = folderRuledBy(path);
    const own = scopeOf(text, folder ?? "");
    const scope = own.length > 0 || folder !== undefined ? own : (importer?.scope ?? []);
    const file = { path, lines: text.split("\n"), scope, named: folder === undefined && (importer?.named ?? true) };
    // One file is often linked or copied under several names.
    if (contents.size === contents.add(`${scope}\n${text}`).size) return true;
    result.files.push(file);
    if (scope !== own) inheritors.set(path, file);
    if (depth < DEEPEST_IMPORT) for (const reference of referencesOf(text)) await follow(file, reference, depth + 1);
    return true;
  }

  async function follow(file: RuleFile, { path, line }: { path: string; line: number }, depth: number): Promise<void> {
    const isAtHome = file.path.startsWith("~/");
    // Hosts resolve an import from its file, and Cursor from the project's root.
    const spellings = path.startsWith("~/") ? [path] : [posix.join(folderOf(file.path), path), posix.normalize(path)];
    const inside = spellings.filter((each) => !/^(?:\.\.|\/)/.test(each) && each.startsWith("~/") === isAtHome);
    for (const target of path.startsWith("/") ? [] : inside) if (await visit(target, file, depth)) return;
    const isOutside = path.startsWith("/") || inside.length === 0;
    const message = `${path} ${isOutside ? "is outside the project" : "does not exist"}, so it was not read.`;
    result.diagnostics.push({ file: file.path, line, code: isOutside ? "invalid_path" : "not_found", message });
  }

  for (const path of await realFilesFirst(roots)) await visit(path, undefined, 0);
  return result;

  /** Of a file and a link to it, the memory cites the file. */
  async function realFilesFirst(paths: readonly string[]): Promise<string[]> {
    const folders = new Set(paths.filter((path) => !path.startsWith("~/")).map(folderOf));
    const entries = await Promise.all([...folders].map((folder) => storage.list(folder).catch(() => [])));
    const links = new Set(entries.flat().flatMap(({ path, linked }) => (linked ? path : [])));
    return paths.toSorted((a, b) => Number(links.has(a)) - Number(links.has(b)));
  }
}
