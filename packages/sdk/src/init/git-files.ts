import type { Config, FileChange, Storage } from "@mem/core";
import { joinPath, oneLine, readText, SKILL_FOLDERS, TRACKER_SUFFIX } from "@mem/core/internal";
import { EXPERIENCE_PATH, MEMENTO_FOLDER } from "@mem/core/internal/experience";
import { SEEN_RULES_PATH } from "../import/seen-rules.js";

/** The files and folders that mem makes again at will, and that git therefore need not hold. */
export function generatedPaths({ cruxMemories }: Config): string[] {
  return [cruxMemories.storage.indexFile, `${MEMENTO_FOLDER}/profiles/`];
}

/** Adds what is missing to `.gitattributes` and `.gitignore`. `union` is built into git, so no clone needs a set-up. */
export async function planGitFiles(storage: Storage, config: Config): Promise<FileChange[]> {
  const { archiveDir, indexFile } = config.cruxMemories.storage;
  const writtenOnEveryBranch = [
    `*${TRACKER_SUFFIX}`,
    `/${EXPERIENCE_PATH}`,
    `/${SEEN_RULES_PATH}`,
    `/${joinPath(literal(archiveDir), "rem-*.md")}`,
    `/${SKILL_FOLDERS.draft}/*/meta.json`,
    `/${SKILL_FOLDERS.archived}/*/meta.json`,
    `/${SKILL_FOLDERS.promoted}/*/meta.json`,
    `/${SKILL_FOLDERS.promoted}/*/promotion.json`,
    // An index that is already tracked stays so, whatever `.gitignore` says.
    `/${literal(indexFile)}`,
  ];
  const attributes = writtenOnEveryBranch.map((pattern) => `${pattern} merge=union`);
  const ignored = generatedPaths(config).map((path) => `/${literal(path)}`);
  return [
    ...(await addLines(storage, ".gitattributes", "# mem: keep both branches' lines", attributes)),
    ...(await addLines(storage, ".gitignore", "# mem: generated files", ignored)),
  ];
}

async function addLines(storage: Storage, path: string, heading: string, wanted: string[]): Promise<FileChange[]> {
  const before = (await readText(storage, path)) ?? null;
  const present = new Set(before?.split("\n").map(oneLine));
  // `!path` is a team's decision to track that file.
  const missing = wanted.filter((line) => ![line, `!${line}`, `!${line.slice(1)}`].some((form) => present.has(form)));
  if (missing.length === 0) return [];
  const block = [...(present.has(heading) ? [] : [heading]), ...missing].join("\n");
  const after = before?.trim() ? `${before}${before.endsWith("\n") ? "" : "\n"}\n${block}\n` : `${block}\n`;
  return [{ action: "write", path, before, after }];
}

/** A path as a pattern. In `.gitattributes`, a space would end the pattern. */
function literal(path: string): string {
  return path.replace(/[*?[\\]/g, "\\$&").replace(/\s/g, "[[:space:]]");
}
