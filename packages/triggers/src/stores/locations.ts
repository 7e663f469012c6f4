import { TRIGGER_STORE_PARENTS } from "@mem/core/internal";
import type { StoreKind } from "../trigger-memory.js";
import { nodePath } from "./node-path.js";

/** A folder is a store when it holds this file. */
export const STORE_MARKER = ".synapsys.json";

/** The places that decide which stores apply. */
export interface StorePlaces {
  /** Where the agent is working. */
  cwd: string;
  /** The user's home folder. Without it there is no global or shared store. */
  home?: string;
  /** Stores from `cwd` up to this folder are local. Default: `cwd`. */
  root?: string;
  /** The main git checkout, whose name the global store has. Default: `root`. */
  mainRoot?: string;
}

/** Where a store may be. */
export interface StoreLocation {
  kind: StoreKind;
  /** The store's folder, absolute. */
  dir: string;
  /** The folder to open a `Storage` on. A repository's links must not lead outside it. */
  root: string;
  /** The store's folder in that `Storage`. */
  folder: string;
  /** Whether it is under `.claude`, the older place, rather than `.workflow`. */
  legacy: boolean;
}

/** Every place to look, in load order: nearest first, and each new location just before its old one. */
export function storeLocations({ cwd, home, root = cwd, mainRoot = root }: StorePlaces): StoreLocation[] {
  const { basename, resolve, sep } = nodePath();
  const locations: StoreLocation[] = [];
  const add = (kind: StoreKind, base: string, name: string): void => {
    for (const parent of TRIGGER_STORE_PARENTS) {
      const folder = `${parent}/${name}`;
      // Every hook event comes here, and `join` would normalize each of these resolved paths again.
      const dir = (base.endsWith(sep) ? base : base + sep) + folder.replaceAll("/", sep);
      const inHome = kind === "global" || kind === "shared";
      locations.push({
        kind,
        dir,
        root: inHome ? dir : base,
        folder: inHome ? "" : folder,
        legacy: parent === ".claude",
      });
    }
  };
  const top = resolve(root);
  const below = ancestry(resolve(cwd));
  for (const folder of below.includes(top) ? below.slice(0, below.indexOf(top) + 1) : [top])
    add("local", folder, "synapsys");
  // A worktree may lie inside its main checkout, whose stores are another branch's.
  const mainTop = mainCheckout(top, resolve(mainRoot));
  for (const folder of ancestry(top).slice(1)) if (folder !== mainTop) add("worktree", folder, "synapsys");
  if (home) {
    add("global", resolve(home), `synapsys/${basename(resolve(mainRoot)) || "root"}`);
    // A second global store, for when two projects have the same folder name.
    add(
      "global",
      resolve(home),
      `synapsys/${resolve(mainRoot)
        .replace(/[/\\:]/g, "-")
        .slice(-60)}`,
    );
    add("shared", resolve(home), "synapsys-shared");
  }
  return locations;
}

/** Of the locations that hold a marker, those that apply: only the nearest folder above the project counts. */
export function activeStores<T extends StoreLocation>(marked: readonly T[]): T[] {
  const nearest = marked.find(({ kind }) => kind === "worktree")?.root;
  return marked.filter(({ kind, root }) => kind !== "worktree" || root === nearest);
}

export function isTriggerFile(name: string): boolean {
  return /\.md$/i.test(name) && !/^(?:\.|(?:index|readme)\.md$)/i.test(name);
}

/** The top of the main checkout, if `root` is in another. The project has the same path in both. */
function mainCheckout(root: string, mainRoot: string): string | undefined {
  const { basename, dirname } = nodePath();
  if (root === mainRoot) return undefined;
  const isInBoth = basename(root) === basename(mainRoot) && !ancestry(root).includes(mainRoot);
  return isInBoth ? mainCheckout(dirname(root), dirname(mainRoot)) : mainRoot;
}

function ancestry(folder: string): string[] {
  const parent = nodePath().dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestry(parent)];
}
