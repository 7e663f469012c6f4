import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { encodeProjectPath } from "@mem/core/internal/auto-memory";

/**
 * The folder that Claude Code named `name` after, if it still exists. The name alone cannot say which of its hyphens
 * were separators, so this follows the folders on disk that spell it.
 */
export function decodeProject(name: string): string | undefined {
  const drive = process.platform === "win32" ? /^([A-Za-z])--/.exec(name)?.[1] : undefined;
  if (drive) return descend(`${drive}:\\`, name.slice(3));
  return name.startsWith("-") ? descend("/", name.slice(1)) : undefined;
}

function descend(folder: string, rest: string): string | undefined {
  try {
    if (rest === "") return statSync(folder).isDirectory() ? folder : undefined;
    for (const child of readdirSync(folder)) {
      const spelling = encodeProjectPath(child.normalize());
      const fits = rest === spelling || rest.startsWith(`${spelling}-`);
      const found = fits && descend(join(folder, child), rest.slice(spelling.length + 1));
      if (found) return found;
    }
  } catch {
    // A file, or a folder that may not be listed: the project is not there.
  }
  return undefined;
}
