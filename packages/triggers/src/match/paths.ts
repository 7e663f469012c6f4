import { composed } from "../patterns/syntax.js";

/** What a path is judged against. A folder that is not known is empty. */
export interface Folders {
  cwd: string;
  root: string;
  resolvePath?: (path: string) => string | undefined;
}

export interface PathInProject {
  path: string;
  /** `false` where the root is not known, so that the path may lack folders in front, or have more. */
  isFromRoot: boolean;
}

/** One place that a path stands for. */
interface Spelling {
  /** The full path, and the path as it was typed. */
  texts: string[];
  /** The forms that a pattern is tried on: the full path, the path from `folder`, and the typed one where it is either. */
  forms(folder?: string): string[];
  from(folder?: string): PathInProject | undefined;
}

/** The path without `.` and `..`, and where it really is if links lead elsewhere. */
export function spellingsOf(given: string, folders: Folders): Spelling[] {
  const typed = composed(given);
  const cwd = normalized(folders.cwd);
  const root = normalized(folders.root) || cwd;
  const base = cwd || root;
  const full = normalized(isAbsolute(typed) || base === "" ? typed : `${base}/${typed}`);
  const hasDetour = /(?:^|[/\\])\.\.[/\\]/.test(typed);
  const real = isAbsolute(full) ? normalized(folders.resolvePath?.(full) ?? full) : full;

  const fromFolder = (path: string, folder = ""): PathInProject | undefined => {
    if (!isAbsolute(path)) return { path, isFromRoot: true };
    if (root === "") return { path, isFromRoot: false };
    const inside = below(normalized(folder), path) ?? below(root, path);
    if (inside !== undefined) return { path: inside, isFromRoot: true };
    // If links cannot be resolved, assume that a working folder outside the root is the root, reached through a link.
    const nearby = folders.resolvePath ? undefined : below(cwd, path);
    return nearby === undefined ? undefined : { path: nearby, isFromRoot: false };
  };
  return [...new Set([full, real])].map((path) => ({
    texts: typed === path ? [path] : [typed, path],
    forms(folder) {
      const plain = [path, fromFolder(path, folder)?.path ?? path];
      return [...new Set(!hasDetour && plain.includes(normalized(typed)) ? [typed, ...plain] : plain)];
    },
    from: (folder) => fromFolder(path, folder),
  }));
}

function below(folder: string, path: string): string | undefined {
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  return folder !== "" && path.toLowerCase().startsWith(prefix.toLowerCase()) ? path.slice(prefix.length) : undefined;
}

function isAbsolute(path: string): boolean {
  return path[0] === "/" || path[0] === "\\" || (path[1] === ":" && (path[2] === "/" || path[2] === "\\"));
}

function normalized(path: string): string {
  const [first = "", ...rest] = composed(path).replaceAll("\\", "/").split("/");
  const start = isAbsolute(path) ? `${first}/` : "";
  const parts: string[] = [];
  for (const part of start === "" ? [first, ...rest] : rest) {
    if (part === ".." && (start !== "" || (parts.at(-1) ?? "..") !== "..")) parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return start + parts.join("/");
}
