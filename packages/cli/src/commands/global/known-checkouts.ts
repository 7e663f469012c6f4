import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { MemError, type Storage } from "@mem/core";
import { CONFIG_PATH, isRecord, readText, updateText } from "@mem/core/internal";
import { EXPERIENCE_PATH } from "@mem/core/internal/experience";
import { parseJson } from "@mem/core/internal/formats";
import { readKnownProjects } from "@mem/hooks/internal";
import type { Context } from "../../context.js";

const FILE = "global-projects.json";
const PROJECT_MARKS = [".git", CONFIG_PATH, EXPERIENCE_PATH];

/**
 * The folders that a sync or a hook has run in, this one included. They are kept outside the database,
 * so that deleting it loses nothing. One that is gone stays on the list, since its disk may come back.
 */
export async function knownCheckouts(context: Context, state: Storage): Promise<string[]> {
  const place = join(context.userFolders().state, FILE);
  const { root, mainRoot } = context.project;
  const { roots } = parse(await readText(state, FILE), place);
  const fresh = isProject(root) ? [mainRoot, root].filter((folder) => !roots.includes(folder)) : [];
  if (fresh.length > 0)
    await updateText(state, FILE, (text) => {
      const file = parse(text, place);
      return `${JSON.stringify({ ...file, roots: [...new Set([...file.roots, ...fresh])] }, null, 2)}\n`;
    });
  const hooked = (await readKnownProjects({ state })).flatMap((project) => [project.mainRoot, project.root]);
  return [...new Set([...roots, ...fresh, ...hooked])].filter(isProject);
}

function isProject(folder: string): boolean {
  return PROJECT_MARKS.some((mark) => existsSync(join(folder, mark)));
}

/** Throws for a damaged list. Treating it as empty would remove every listed project from the database. */
function parse(text: string | undefined, place: string): { version: 1; roots: string[] } {
  const file = text === undefined ? { version: 1, roots: [] } : parseJson(text, place);
  const isPath = (root: unknown): boolean => typeof root === "string" && isAbsolute(root);
  if (isRecord(file) && file.version === 1 && Array.isArray(file.roots) && file.roots.every(isPath))
    return { ...file, version: 1, roots: file.roots };
  const message = `${place} should hold { "version": 1, "roots": [absolute paths] }. Correct it, or delete it and sync in each project again.`;
  throw new MemError("invalid_config", message, { file: place });
}
