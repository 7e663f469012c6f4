import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { BIN_FOLDER, LAUNCHER_FOLDER } from "@mem/hooks/internal";
import type { Machine } from "../machine.js";

/** A `mem-hook` that a shared command would find. */
export interface FoundMem {
  place: "project" | "path" | "launcher";
  path: string;
  /** Whether it starts the given script. */
  isThis: boolean;
}

const WINDOWS = process.platform === "win32";
const SHIM = WINDOWS ? "mem-hook.cmd" : "mem-hook";
const LARGEST_SHIM = 64 * 1024;

/** What a shared command would find on this machine, in the order in which it looks. */
export async function findMem(machine: Machine, script: string, binFolder = BIN_FOLDER): Promise<FoundMem[]> {
  const home = machine.env.HOME || machine.env.USERPROFILE;
  const places = [
    ["project", join(machine.project.root, binFolder, SHIM)],
    ["path", onPath(machine, "mem-hook")],
    ["launcher", home && join(home, LAUNCHER_FOLDER, SHIM)],
  ] as const;
  const found: FoundMem[] = [];
  for (const [place, path] of places) {
    if (!path || !isFile(path)) continue;
    // A version manager's shim names no script, so it has to be asked. What is in a repository is never run.
    const mayAsk = place !== "project" && !isInside(machine.project.root, path);
    found.push({ place, path, isThis: leadsTo(path, script) || (mayAsk && (await answers(machine, path, script))) });
  }
  return found;
}

/** The folder of commands in which the project holds this installation, such as `web/node_modules/.bin`. */
export function ownBinFolder({ project: { root } }: Machine, script: string): string | undefined {
  const parts = relative(root, script).split(sep);
  const depth = parts.indexOf("node_modules");
  const folder = [...parts.slice(0, Math.max(depth, 0)), BIN_FOLDER].join("/");
  // Above the root is a workspace's own folder, if both are in one repository.
  const top = resolve(root, parts.filter((part) => part === "..").join("/"));
  const travels = top === root || (!existsSync(join(root, ".git")) && existsSync(join(top, ".git")));
  const isOwn = depth >= 0 && travels && /^[\w@. /-]+$/.test(folder) && leadsTo(join(root, folder, SHIM), script);
  return isOwn ? folder : undefined;
}

/** A program on the PATH that an agent will have. A package runner adds folders that last only while it runs. */
export function onPath({ env }: Machine, name: string): string | undefined {
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute);
  const lasting = folders.filter(
    (folder) => !env.npm_config_user_agent || !/node_modules[/\\]\.bin[/\\]?$/.test(folder),
  );
  const names = WINDOWS ? [`${name}.exe`, `${name}.cmd`] : [name];
  return lasting.flatMap((folder) => names.map((each) => join(folder, each))).find(isFile);
}

/** Follows a link, or reads the script's path from a shim of npm or pnpm. */
function leadsTo(shim: string, script: string): boolean {
  if (isSameFile(shim, script)) return true;
  if (!isFile(shim) || statSync(shim).size > LARGEST_SHIM) return false;
  const named = /"(?:\$basedir\w*|%~?dp0%?)[/\\]([^"]*mem-hook\.cjs)"/.exec(readFileSync(shim, "utf8"))?.[1];
  return named !== undefined && isSameFile(join(dirname(shim), named), script);
}

async function answers({ run }: Machine, shim: string, script: string): Promise<boolean> {
  const [program, ...args] = shim.endsWith(".cmd") ? ["cmd.exe", "/c", shim] : [shim];
  const result = await run(program as string, [...args, "--which"], { input: "", timeoutMs: 10_000 }).catch(
    () => undefined,
  );
  return isSameFile(result?.stdout.trim() ?? "", script);
}

function isSameFile(a: string, b: string): boolean {
  return isFile(a) && isFile(b) && realpathSync.native(a) === realpathSync.native(b);
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function isInside(root: string, path: string): boolean {
  return path.startsWith(root + sep);
}
