import type { Storage } from "@mem/core";
import { compareText, folderOf } from "@mem/core/internal";
import type { Workspace } from "../workspace.js";

/** The first group is the folder that the file is for. */
const RULE_FILE =
  /^((?:[^/]+\/)*?)(?:\.claude\/rules\/.+\.md|\.cursor\/rules\/.+\.mdc|\.github\/instructions\/.+\.instructions\.md|\.github\/copilot-instructions\.md|(?:\.claude\/)?CLAUDE(?:\.local)?\.md|(?:\.codex\/)?AGENTS(?:\.override)?\.md|(?:\.gemini\/)?GEMINI\.md|\.cursorrules)$/i;
const OTHERS_CODE = /(?:^|\/)(?:node_modules|vendor|third[_-]party|\.venv|\.git|\.claude\/worktrees)\//;
const PLACES = [".claude", ".claude/rules/", ".cursor/rules/", ".github", ".github/instructions/"];
const HOME_PLACES = [".claude", ".claude/rules/", ".codex", ".gemini"];

/** The rule files that hosts read. Those of `personal` are not the team's: git ignores them, or they are in the home folder. */
export async function findRuleFiles({
  deps,
  machine,
}: Workspace): Promise<{ team: string[]; personal: string[]; isPersonal(path: string): boolean }> {
  const { storage, home, open, project } = deps;
  const listed = await machine?.git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).catch(() => {});
  const inGit = listed?.exitCode === 0 ? listed.stdout.split("\0") : undefined;
  // Git lists a linked folder as one entry, and leaves out what it ignores.
  const nearRoot = await listPlaces(storage, ["", ...PLACES]);
  const all =
    inGit ??
    (machine ? await walk(project.root) : (await storage.list("", { recursive: true })).map(({ path }) => path));
  const found = [...new Set([...all, ...nearRoot])].filter((path) => RULE_FILE.test(path) && !OTHERS_CODE.test(path));
  const known = new Set(all);
  const isShared = (path: string): boolean => path !== "" && (known.has(path) || isShared(folderOf(path)));
  const isPersonal = (path: string): boolean =>
    /^~\/|\.local\.md$/i.test(path) || (inGit !== undefined && !isShared(path));

  const atHome = home && open && home !== project.root ? await listPlaces(open({ root: home }), HOME_PLACES) : [];
  const own = atHome.filter((path) => RULE_FILE.test(path)).map((path) => `~/${path}`);
  return {
    team: inOrder(found.filter((path) => !isPersonal(path))),
    personal: inOrder([...found.filter(isPersonal), ...own]),
    isPersonal,
  };
}

/** The folder that a host's rule file is for, ending in a slash. It is empty for the whole project. */
export function folderRuledBy(path: string): string | undefined {
  return RULE_FILE.exec(path.replace(/^~\//, ""))?.[1];
}

/** Outermost first. An override takes the place of its folder's `AGENTS.md`. */
function inOrder(paths: readonly string[]): string[] {
  const depthOf = (path: string): number => path.split("/").length;
  return paths
    .filter((path) => !/(?:^|\/)AGENTS\.md$/.test(path) || !paths.includes(path.replace(/\.md$/, ".override.md")))
    .sort((a, b) => depthOf(a) - depthOf(b) || compareText(a, b));
}

/** A place that ends in a slash is listed to any depth. */
async function listPlaces(storage: Storage, places: readonly string[]): Promise<string[]> {
  const listings = places.map((place) => storage.list(place, { recursive: place.endsWith("/") }).catch(() => []));
  return (await Promise.all(listings)).flat().map(({ path }) => path);
}

async function walk(cwd: string): Promise<string[]> {
  const { default: fastGlob } = await import("fast-glob");
  const ignore = ["**/node_modules", "**/.git", "**/.venv"];
  const options = {
    cwd,
    ignore,
    dot: true,
    onlyFiles: false,
    followSymbolicLinks: false,
    suppressErrors: true,
    deep: 8,
  };
  return fastGlob(["**/*.{md,mdc}", "**/.cursorrules"], options);
}
