import { basename, dirname, resolve, sep } from "node:path";
import type { StoreKind } from "../trigger-memory.js";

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
  const locations: StoreLocation[] = [];
  const add = (kind: StoreKind, base: string, name: string): void => {
    for (const parent of [".workflow", ".claude"]) {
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
  for (const folder of ancestry(top).slice(1)) add("worktree", folder, "synapsys");
  if (home) {
    add("global", resolve(home), `synapsys/${basename(resolve(mainRoot)) || "root"}`);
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

function ancestry(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestry(dirname(folder))];
}
