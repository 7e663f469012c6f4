import { Buffer } from "node:buffer";
import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load-config.js";
import { createConfig } from "../config/parse-config.js";
import { MemError } from "../errors.js";
import { HOST_SKILL_FOLDERS } from "../skill-folders.js";
import { ownPaths } from "./own-paths.js";
import { folderOf, normalizeFolder } from "./paths.js";
import type { Storage } from "./storage.js";

/** Options of `copyStorage`. */
export interface CopyOptions {
  from: Storage;
  to: Storage;
  /** Files and folders; `[""]` is everything. Default: what mem keeps in a project, and not the project's own code. */
  paths?: readonly string[];
  /** Says where mem keeps things. Default: the config file in `from`, or else `createConfig()`. */
  config?: Config;
  /** Checks and reports, but writes nothing. Default: `false`. */
  dryRun?: boolean;
}

/** What `copyStorage` did, as sorted paths. */
export interface CopyResult {
  copied: string[];
  /** They were there already, with the same bytes. */
  unchanged: string[];
}

const NAMED_CONFLICTS = 5;

/**
 * Copies a store from one adapter to another. If a file is there with other content, it rejects with
 * `destination_exists` before it writes anything. Equal files are passed over, so running it again finishes a copy that broke off.
 *
 * @example
 * ```ts
 * import { copyStorage, createInMemoryStorage } from "@mem/core";
 * import { createFsStorage } from "@mem/fs-store";
 *
 * const { copied } = await copyStorage({ from: createFsStorage({ root: "." }), to: createInMemoryStorage() });
 * ```
 */
export async function copyStorage(options: CopyOptions): Promise<CopyResult> {
  const { from, to, paths, config, dryRun = false } = checked(options);
  const roots = paths ?? storePaths(config ?? (await loadConfig(from)) ?? createConfig());
  const taken = new Set(await filesAt(to, roots));
  const missing: string[] = [];
  const unchanged: string[] = [];
  const conflicts: string[] = [];
  for (const path of await filesAt(from, roots)) {
    if (!taken.has(path)) missing.push(path);
    else (isSame(await from.read(path), await to.read(path)) ? unchanged : conflicts).push(path);
  }
  if (conflicts.length > 0) throw conflictError(conflicts, "Nothing was copied.");
  if (dryRun) return { copied: missing, unchanged };

  const copied: string[] = [];
  for (const path of missing) {
    const bytes = await from.read(path);
    if (bytes === undefined) continue;
    await to.update(path, (current) => {
      if (current === undefined || isSame(current, bytes)) return bytes;
      throw conflictError([path], "It was written during the copy.");
    });
    copied.push(path);
  }
  return { copied, unchanged };
}

/** Skills are part of the store: the router ranks them, and their folders hold guards and publishing receipts. */
function storePaths(config: Config): string[] {
  return [...ownPaths(config), ...HOST_SKILL_FOLDERS, ...config.router.skillDirs];
}

async function filesAt(storage: Storage, roots: readonly string[]): Promise<string[]> {
  const files = new Set<string>();
  for (const root of roots.map(normalizeFolder)) {
    const below = await storage.list(root, { recursive: true });
    const mayBeFile = below.length === 0 && root !== "";
    const entries = mayBeFile ? (await storage.list(folderOf(root))).filter(({ path }) => path === root) : below;
    for (const { path } of entries) files.add(path);
  }
  return [...files].sort();
}

function isSame(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a !== undefined && b !== undefined && Buffer.compare(a, b) === 0;
}

function conflictError(paths: readonly string[], outcome: string): MemError {
  const more = paths.length > NAMED_CONFLICTS ? ` and ${paths.length - NAMED_CONFLICTS} more` : "";
  const named = paths.slice(0, NAMED_CONFLICTS).join(", ") + more;
  const message = `The destination has other content in ${named}. ${outcome} Move that away, or copy to an empty place.`;
  return new MemError("destination_exists", message, { file: paths[0] });
}

function checked(options: CopyOptions): CopyOptions {
  if (typeof options?.from?.list !== "function" || typeof options.to?.update !== "function") {
    throw new MemError("invalid_argument", "copyStorage needs two storages, as in { from, to }.");
  }
  const { paths = [] } = options;
  if (Array.isArray(paths) && paths.every((path) => typeof path === "string")) return options;
  throw new MemError("invalid_argument", 'paths must be a list of files and folders, such as ["memories"].');
}
