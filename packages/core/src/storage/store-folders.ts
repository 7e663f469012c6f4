import { CONFIG_PATH } from "../config/config-path.js";
import { HOST_SKILL_FOLDERS, SKILL_FOLDERS } from "../skill-folders.js";
import type { BatchRequest } from "./storage.js";

/** Git never lists a file of this name, so one that a killed process left stays out of `git status`. */
export const LEASE_FILE = ".mem-lock/turn/.git";
export const TENANTS_FOLDER = ".mem-tenants";
/** The folders that hold a trigger store: the usual one, then the older one. */
export const TRIGGER_STORE_PARENTS = [".workflow", ".claude"] as const;
export const TRIGGER_STORES = [`${TRIGGER_STORE_PARENTS[0]}/synapsys`, `${TRIGGER_STORE_PARENTS[1]}/synapsys`] as const;
export const DRAFT_FOLDERS: readonly string[] = [SKILL_FOLDERS.draft, SKILL_FOLDERS.archived, SKILL_FOLDERS.staging];
export const LIFECYCLE_FOLDERS: readonly string[] = [SKILL_FOLDERS.manual, SKILL_FOLDERS.promoted, ...DRAFT_FOLDERS];

/** In the user's state: what `mem global sync` writes for the hooks to read. */
export const GLOBAL_DIGEST_FILE = "global-digest.json";

/** What a step of a conversation or a save looks at, in a project with the default folders. */
export function usualReads(): BatchRequest {
  return {
    files: [CONFIG_PATH, LEASE_FILE, ...TRIGGER_STORES.map((folder) => `${folder}/.synapsys.json`)],
    folders: ["memories", "skills", ...TRIGGER_STORES, ...HOST_SKILL_FOLDERS],
  };
}
